// Web Locks, shared by all the threads of the process.
//
// As in Node, neither a held lock nor a request that has to wait keeps its thread alive.

import { op_locks_news, op_locks_query, op_locks_release, op_locks_request } from "ext:ops";
import { illegalConstructor, invalidArgType } from "../base/errors.ts";
import { hot } from "../base/hot.ts";
import { validateFunction, validateOneOf } from "../base/validate.ts";
import { setImmediate } from "../event_loop/immediates.ts";
import { addSource, TURN } from "../event_loop/loop.ts";
import { probes } from "../event_loop/probes.ts";
import process from "../node/process.ts";
import { defineInterface, toDictionary } from "../web/webidl.ts";
import defer * as abort from "../web/abort.ts";
import defer * as exceptions from "../web/dom_exception.ts";

type Mode = "exclusive" | "shared";

interface Options {
  ifAvailable: boolean;
  mode: Mode;
  signal: AbortSignal | undefined;
  steal: boolean;
}

interface LockInfo {
  name: string;
  mode: Mode;
  clientId: string;
}

// `Patience` and `News` in ext/sync/web_locks.rs.
const [WAIT, GIVE_UP, STEAL] = [0, 1, 2];
const [GRANTED, STOLEN] = [0, 2];

const INTERNAL = Symbol("internal");

/** What to do with news of each ticket that is held or waits. */
const requests = new Map<number, (news: number) => void>();
const token = addSource(readNews, "threads");
let willReadNews = false;

function readNews(): void {
  for (const [ticket, news] of op_locks_news()) requests.get(ticket)?.(news);
}

/** Keeps the thread alive for the news that its own request or release may have caused. */
function expectNews(): void {
  if (willReadNews) return;
  willReadNews = true;
  setImmediate(() => {
    willReadNews = false;
    readNews();
  });
}

function release(ticket: number): void {
  if (!requests.delete(ticket)) return;
  probes.step?.("releases a Web Lock");
  op_locks_release(ticket);
  if (requests.size > 0) expectNews();
}

function readOptions(argument: unknown): Options {
  const { ifAvailable, mode: given = "exclusive", signal, steal } = toDictionary(argument as Options, "options");
  const mode = `${given}`;
  validateOneOf<Mode>(mode, "options.mode", ["exclusive", "shared"]);
  if (signal !== undefined && !abort.isAbortSignal(signal)) {
    throw invalidArgType("options.signal", "AbortSignal", signal);
  }
  return { ifAvailable: Boolean(ifAvailable), mode, signal, steal: Boolean(steal) };
}

function findConflict(name: string, { ifAvailable, mode, signal, steal }: Options): string | undefined {
  if (name.startsWith("-")) return "Lock name may not start with hyphen";
  if (steal && ifAvailable) return "ifAvailable and steal are mutually exclusive";
  if (steal && mode === "shared") return 'mode: "shared" and steal are mutually exclusive';
  if (signal !== undefined && (steal || ifAvailable)) return "signal cannot be used with steal or ifAvailable";
  return undefined;
}

function acquire(name: string, options: Options, callback: (lock: Lock | null) => unknown): Promise<unknown> {
  const { ifAvailable, mode, signal, steal } = options;
  const result = Promise.withResolvers();
  const answer = Promise.withResolvers<boolean>();
  // As JSON, a name keeps its lone surrogates on the way through UTF-8.
  const patience = steal ? STEAL : ifAvailable ? GIVE_UP : WAIT;
  probes.step?.(`locks.request(${JSON.stringify(name)})`);
  const ticket = op_locks_request(token, JSON.stringify(name), mode === "shared", patience);
  requests.set(ticket, (news) => {
    if (news === STOLEN) result.reject(new exceptions.DOMException("The operation was aborted", "AbortError"));
    else answer.resolve(news === GRANTED);
  });
  expectNews();
  hot.expect(TURN, 1);
  void answer.promise.then(() => hot.expect(TURN, 0));

  const settleBy = (settle: (outcome: unknown) => void) => (outcome: unknown) => {
    // A request that is aborted while it waits gets no answer. Its callback sees that it was aborted.
    answer.resolve(false);
    release(ticket);
    settle(outcome);
  };
  const abortListener = signal && abort.addAbortListener(signal, () => settleBy(result.reject)(signal.reason));
  // A reaction runs in the async context of the request.
  answer.promise
    .then((isGranted) => {
      abortListener?.[Symbol.dispose]();
      signal?.throwIfAborted();
      return callback(isGranted ? new Lock(INTERNAL, name, mode) : null);
    })
    .then(settleBy(result.resolve), settleBy(result.reject));
  return result.promise;
}

class Lock {
  #name: string;
  #mode: Mode;

  constructor(key: typeof INTERNAL, name: string, mode: Mode) {
    if (key !== INTERNAL) throw illegalConstructor();
    this.#name = name;
    this.#mode = mode;
  }

  get name(): string {
    return this.#name;
  }

  get mode(): Mode {
    return this.#mode;
  }
}

/** `LockManager.request`, which turns what this throws into a rejection. */
export function request(name: unknown, second: unknown, third: unknown): Promise<unknown> {
  const text = `${name}`;
  const options = readOptions(third === undefined ? undefined : second);
  const callback = third ?? second;
  validateFunction(callback, "callback");
  const conflict = findConflict(text, options);
  if (conflict !== undefined) throw new exceptions.DOMException(conflict, "NotSupportedError");
  options.signal?.throwIfAborted();
  return acquire(text, options, callback);
}

/** Covers every thread. This thread's locks come first in `held`. */
export async function query(): Promise<{ held: LockInfo[]; pending: LockInfo[] }> {
  const held: LockInfo[] = [];
  const pending: LockInfo[] = [];
  probes.step?.("locks.query");
  for (const [name, isShared, client, isHeld] of op_locks_query()) {
    const clientId = `weft-${process.pid}-${client}`;
    (isHeld ? held : pending).push({ name: JSON.parse(name), mode: isShared ? "shared" : "exclusive", clientId });
  }
  // The answer follows the callbacks of the locks that it shows as granted.
  await new Promise<void>((resolve) => setImmediate(() => resolve()));
  return { held, pending };
}

defineInterface(Lock, ["name", "mode"]);
