// What emitters and event targets do when something is wrong, kept out of the snapshot.

import { validateBoolean } from "../../base/validate.ts";
import { nextTick } from "../../event_loop/ticks.ts";
import process from "../process.ts";
import { CAPTURE, captureRejectionSymbol, type Emitter } from "./emitter.ts";
import defer * as inspection from "../util/inspect.ts";

function warn(name: string, message: string, fields: object): void {
  process.emitWarning(Object.assign(new Error(message), { name }, fields));
}

function describeLeak(kind: string, owner: object, type: string | symbol, count: number, max: number): string {
  const added = `${count} ${String(type)} listeners added to ${inspection.inspect(owner, { depth: -1 })}`;
  const setter = `${kind === "EventEmitter" ? "emitter" : "events"}.setMaxListeners()`;
  return `Possible ${kind} memory leak detected. ${added}. MaxListeners is ${max}. Use ${setter} to increase limit`;
}

export function warnOfLeak(emitter: Emitter, type: string | symbol, count: number, max: number): void {
  warn("MaxListenersExceededWarning", describeLeak("EventEmitter", emitter, type, count, max), {
    emitter,
    type,
    count,
  });
}

export function warnOfTargetLeak(target: object, type: string, count: number, max: number): void {
  warn("MaxListenersExceededWarning", describeLeak("EventTarget", target, type, count, max), { target, type, count });
}

export function warnOfMissingListener(target: object, type: string, listener: unknown): void {
  warn("AddEventListenerArgumentTypeWarning", `addEventListener called with ${listener} which has no effect.`, {
    target,
    type,
  });
}

export function validateCapture(value: unknown): void {
  validateBoolean(value, "options.captureRejections");
}

/** The message for an "error" event that has no listener, and whose value is not an error. */
export function describeUnhandled(value: unknown): string {
  let shown = value;
  try {
    shown = inspection.inspect(value);
  } catch {
    // Its custom inspection threw.
  }
  return `Unhandled error. (${String(shown)})`;
}

function emitRejection(emitter: Emitter, error: unknown, name: string | symbol, args: unknown[]): void {
  const handler = Reflect.get(emitter, captureRejectionSymbol);
  if (typeof handler === "function") return handler.call(emitter, error, name, ...args);
  // A listener of "error" that rejects must not come back here.
  const captures = emitter[CAPTURE];
  emitter[CAPTURE] = false;
  try {
    emitter.emit("error", error);
  } finally {
    emitter[CAPTURE] = captures;
  }
}

/** If a listener's `result` is a promise, turns its rejection into an "error" event. */
export function captureRejection(emitter: Emitter, result: unknown, name: string | symbol, args: unknown[]): void {
  try {
    const { then } = result as PromiseLike<unknown>;
    if (typeof then !== "function") return;
    then.call(result, undefined, (error) => nextTick(emitRejection, emitter, error, name, args));
  } catch (error) {
    emitter.emit("error", error);
  }
}
