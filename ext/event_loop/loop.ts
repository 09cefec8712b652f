// The event loop. Each turn runs the poll, check, close and timers phases, in Node's order.

import { op_loop_background_work, op_loop_next, op_loop_result, op_now } from "ext:ops";
import { hot } from "../base/hot.ts";
import { hooks } from "../base/hooks.ts";
import { getAsyncContext, setAsyncContext } from "./async_context.ts";
import { hasImmediates, runImmediates } from "./immediates.ts";
import { Hold, isAlive } from "./liveness.ts";
import { probes } from "./probes.ts";
import { supervisor } from "./supervisor.ts";
import { drain, guard } from "./ticks.ts";
import { runTimers, timeToNextTimer } from "./timers.ts";

const MAX_TOKEN = 2 ** 30 - 1;

/** `Expected` in `census.rs`. */
export const OUTSIDE = 0;
export const TURN = 1;
export const NOTIFICATION = 2;

/**
 * Who fires a source. While any can be fired from `"outside"`, by I/O or a signal, the program is in no deadlock.
 * The token of such a source is odd.
 */
export type Origin = "outside" | "threads";

const sources = new Map<number, () => void>();
let lastPair = 0;

/**
 * Returns a token for Rust's `Waker`, which has `onReady` run in the poll phase. A source does not
 * keep the thread alive: take a `Hold` for that.
 */
export function addSource(onReady: () => void, origin: Origin = "outside"): number {
  let token;
  do token = (lastPair = (lastPair % (MAX_TOKEN - 3)) + 2) + (origin === "outside" ? 1 : 0);
  while (sources.has(token));
  sources.set(token, onReady);
  if (token & 1) hot.expect(OUTSIDE, 1);
  return token;
}

export function removeSource(token: number): void {
  if (sources.delete(token) && token & 1) hot.expect(OUTSIDE, 0);
}

/**
 * Starts an op that completes later, by `blocking::run` or `Waker::complete`, and calls `done` with
 * its error or else its result. Until then, the returned hold keeps the thread alive.
 */
export function offload<T>(
  start: (token: number) => unknown,
  done: (error: Error | null, result?: T) => void,
  origin?: Origin,
): Hold {
  const hold = new Hold();
  const context = getAsyncContext();
  const token = addSource(() => {
    removeSource(token);
    hold.active = false;
    setAsyncContext(context);
    let result;
    try {
      result = op_loop_result() as T;
    } catch (error) {
      return done(error as Error);
    }
    done(null, result);
  }, origin);
  try {
    start(token);
  } catch (error) {
    removeSource(token);
    throw error;
  }
  hold.active = true;
  return hold;
}

let closing: (() => void)[] = [];
const closingHold = new Hold();

/** Runs `callback` in the close phase. */
export function afterClose(callback: () => void): void {
  closing.push(callback);
  closingHold.active = true;
}

let idleJob: (() => void) | undefined;

/** Runs `job`, the runtime's own, when the loop is next about to wait. It replaces any earlier job. */
export function whenIdle(job: () => void): void {
  idleJob = job;
}

function run(callback: () => void, kind: string): void {
  probes.task?.(kind);
  guard(callback, undefined);
  drain();
}

function poll(timeout: number): void {
  if (idleJob !== undefined && timeout > 0) {
    idleJob();
    idleJob = undefined;
  }
  for (let events = hot.loopWait(timeout); events > 0; events--) {
    const token = op_loop_next();
    const onReady = token > 0 ? sources.get(token) : undefined;
    if (onReady !== undefined) run(onReady, token & 1 ? "I/O" : "event");
    else if (token < 0) {
      probes.task?.("event");
      drain();
    }
  }
}

function runClosing(): void {
  const callbacks = closing;
  closing = [];
  closingHold.active = false;
  for (const callback of callbacks) run(callback, "close");
}

function turn(): void {
  poll(hasImmediates() || closingHold.active || !hasWork() ? 0 : timeToNextTimer());
  runImmediates();
  if (closingHold.active) runClosing();
  runTimers();
}

const hasWork = (): boolean => isAlive() || op_loop_background_work();

/** When this thread was ready to run its program, and when its loop ended; -1 until then. */
export const milestones = { booted: -1, loopExit: -1 };

/** Calls `start`, and then turns the loop until nothing keeps the thread alive. */
export function runLoop(start: () => void): void {
  milestones.booted = op_now();
  run(start, "start");
  do {
    if (isAlive()) runTimers();
    while (hasWork()) turn();
    run(supervisor.beforeExit, "beforeExit");
  } while (hasWork());
  milestones.loopExit = op_now();
}

hooks.reportUncaught = (error: unknown) => supervisor.uncaught(error);
