// What runs after every callback: next-ticks, then microtasks, then reports of unhandled rejections.

import { op_get_promise_details, op_take_rejections } from "ext:ops";
import { hot } from "../base/hot.ts";
import { validateFunction } from "../base/validate.ts";
import { getAsyncContext, setAsyncContext } from "./async_context.ts";
import { callbacks } from "./callbacks.ts";
import { probes } from "./probes.ts";
import { supervisor } from "./supervisor.ts";

type Callback = (...args: any[]) => void;

interface Tick {
  callback: Callback;
  args: unknown[] | undefined;
  context: unknown;
  next: Tick | undefined;
}

const queue = { first: undefined as Tick | undefined, last: undefined as Tick | undefined };

export function nextTick<A extends unknown[]>(callback: (...args: A) => void, ...args: A): void {
  validateFunction(callback, "callback");
  const tick = { callback, args: args.length === 0 ? undefined : args, context: getAsyncContext(), next: undefined };
  if (queue.last === undefined) queue.first = tick;
  else queue.last.next = tick;
  queue.last = tick;
}

/** Makes `error` an uncaught exception, without interrupting the caller. */
export function reportLater(error: unknown): void {
  nextTick(() => {
    throw error;
  });
}

function runTicks(): void {
  for (let tick; (tick = queue.first) !== undefined;) {
    if ((queue.first = tick.next) === undefined) queue.last = undefined;
    // A dead tick in the old generation would otherwise keep all its successors from being scavenged.
    tick.next = undefined;
    const { callback, args } = tick;
    setAsyncContext(tick.context);
    try {
      if (args === undefined) callbacks.invoke(callback, undefined, []);
      else callbacks.invoke(callback, undefined, args);
    } catch (error) {
      supervisor.uncaught(error);
    }
  }
  setAsyncContext(undefined);
}

/** Rejected with no handler and not yet reported, each with its async context. */
const unhandled = new Map<Promise<unknown>, unknown>();
const reported = new WeakSet<Promise<unknown>>();

function reportRejections(): void {
  const changes = op_take_rejections();
  for (let i = 0; i < changes.length; i += 3) {
    const promise = changes[i] as Promise<unknown>;
    if (!changes[i + 2]) unhandled.set(promise, changes[i + 1]);
    else if (!unhandled.delete(promise) && reported.delete(promise)) guard(supervisor.rejectionHandled, promise);
  }
  unhandled.forEach((context, promise) => {
    unhandled.delete(promise);
    reported.add(promise);
    setAsyncContext(context);
    guard(() => supervisor.unhandledRejection(op_get_promise_details(promise)[1], promise), undefined);
  });
}

/** Calls `callback`, and treats what it throws as uncaught. */
export function guard<T>(callback: (argument: T) => void, argument: T): void {
  try {
    callbacks.invoke(callback, undefined, [argument]);
  } catch (error) {
    supervisor.uncaught(error);
  }
}

/** Runs what a callback left queued. Whoever calls the program's code from the loop calls this next. */
export function drain(): void {
  for (;;) {
    runTicks();
    callbacks.invoke(hot.runMicrotasks, hot, []);
    if (queue.first !== undefined) continue;
    if (!hot.hasRejections()) return probes.task?.();
    reportRejections();
  }
}

const resolved = Promise.resolve();
// With no `constructor` to consult, `then` runs none of the program's code.
Object.defineProperty(resolved, "constructor", { value: undefined });
const enqueue = Promise.prototype.then.bind(resolved);

export function queueMicrotask(callback: () => void): void {
  validateFunction(callback, "callback");
  enqueue(() => {
    try {
      callback();
    } catch (error) {
      supervisor.uncaught(error);
    }
  });
}
