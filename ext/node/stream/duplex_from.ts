// `Duplex.from`: a duplex for anything that produces or consumes chunks.

import { abortedBy, invalidArgType } from "../../base/errors.ts";
import { nextTick } from "../../event_loop/ticks.ts";
import defer * as signals from "../../web/abort.ts";
import defer * as blobs from "../../web/blob.ts";
import { Duplex } from "./duplex.ts";
import defer * as errors from "./errors.ts";
import { facade } from "./facade.ts";
import { from as fromIterable } from "./from_iterable.ts";
import defer * as fromWeb from "./from_web.ts";
import * as status from "./status.ts";
import type { Callback, StreamLike } from "./stream.ts";
import { Wakeup } from "./wakeup.ts";

const BODIES = [
  "function",
  "Blob",
  "ReadableStream",
  "WritableStream",
  "Stream",
  "Iterable",
  "AsyncIterable",
  "Promise",
  "{ readable, writable } pair",
];

const isObject = (value: unknown): boolean => typeof value === "object" && value !== null;

/** The writes to a duplex, as chunks for a function to iterate. Each completes when it is taken. */
class Intake {
  readonly controller = new signals.AbortController();
  readonly #wakeup = new Wakeup();
  #offer: { chunk?: unknown; last: boolean; taken: Callback } | undefined;

  readonly write = (chunk: unknown, _encoding: unknown, taken: Callback): void => {
    this.#offer = { chunk, last: false, taken };
    this.#wakeup.wake();
  };

  readonly final = (taken: Callback): void => {
    this.#offer = { last: true, taken };
    this.#wakeup.wake();
  };

  abort(): void {
    this.controller.abort();
    this.#wakeup.wake();
  }

  async *chunks() {
    const signal = this.controller.signal as unknown as AbortSignal;
    for (;;) {
      while (!this.#offer && !signal.aborted) await this.#wakeup.wait();
      if (signal.aborted) throw abortedBy(signal);
      const { chunk, last, taken } = this.#offer!;
      this.#offer = undefined;
      nextTick(taken);
      if (last) return;
      yield chunk;
    }
  }
}

/** A duplex that finishes when `consumption`, the promise of a function that reads `intake`, is fulfilled. */
function sink(intake: Intake, consumption: unknown): Duplex {
  const consumed = Promise.resolve(consumption).then((value) => {
    if (value !== undefined && value !== null) throw errors.wrongReturnValue("nully", "body", value);
  });
  const duplex = new Duplex({
    objectMode: true,
    readable: false,
    write: intake.write,
    final(callback) {
      intake.final(() => {});
      consumed.then(
        () => nextTick(callback),
        () => {},
      );
    },
  });
  consumed.catch((error) => duplex.destroy(error || errors.prematureClose()));
  return duplex;
}

function fromFunction(body: (...args: unknown[]) => any, name: string): Duplex {
  const intake = new Intake();
  const result = body(intake.chunks(), { signal: intake.controller.signal });
  if (status.hasReadableSide(result) && status.hasWritableSide(result)) return result;
  let duplex: Duplex;
  if (status.isIterable(result)) duplex = fromIterable(Duplex, result, { write: intake.write, final: intake.final });
  else if (status.isThenable(result)) duplex = sink(intake, result);
  else throw errors.wrongReturnValue("Iterable, AsyncIterable or AsyncFunction", name, result);
  // The function may be waiting for input, and cannot clean up until that fails.
  const close = duplex._destroy;
  duplex._destroy = (error, callback) => {
    intake.abort();
    close.call(duplex, error, callback);
  };
  return duplex;
}

function fromPromise(promise: PromiseLike<unknown>): Duplex {
  const duplex = new Duplex({ objectMode: true, writable: false, read() {} });
  promise.then(
    (value) => {
      if (value !== undefined && value !== null) duplex.push(value);
      duplex.push(null);
    },
    (error) => duplex.destroy(error),
  );
  return duplex;
}

function fromPair({ readable, writable }: { readable?: StreamLike; writable?: StreamLike }, name: string): Duplex {
  const side = (part: StreamLike) => {
    if (!part || status.isNodeStream(part)) return part;
    if (status.isWebReadable(part)) return fromWeb.readable(part);
    return status.isWebWritable(part) ? fromWeb.writable(part) : from(part, name);
  };
  const [output, input] = [side(readable), side(writable)];
  return facade({
    input: status.isWritable(input) ? input : undefined,
    output: status.isReadable(output) ? output : undefined,
  });
}

/** `name` is what errors call `body`. */
export function from(body: any, name: string): Duplex {
  const readable = status.hasReadableSide(body) || status.isWebReadable(body);
  const writable = status.hasWritableSide(body) || status.isWebWritable(body);
  if (readable && writable) return body;
  if (readable || writable || status.isNodeStream(body)) {
    return fromPair({ readable: readable && body, writable: writable && body }, name);
  }
  if (typeof body === "function") return fromFunction(body, name);
  if (status.isIterable(body)) return fromIterable(Duplex, body, { writable: false });
  if (status.isWebPair(body)) return fromWeb.duplex(body, { allowHalfOpen: true });
  if (isObject(body?.readable) || isObject(body?.writable)) return fromPair(body, name);
  if (status.isThenable(body)) return fromPromise(body);
  if (typeof body?.arrayBuffer === "function" && body instanceof blobs.Blob) return fromPromise(body.arrayBuffer());
  throw invalidArgType(name, BODIES, body);
}
