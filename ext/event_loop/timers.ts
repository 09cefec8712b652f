// The timers phase: `setTimeout` and `setInterval`.

import { op_now } from "ext:ops";
import { validateFunction } from "../base/validate.ts";
import { getAsyncContext, setAsyncContext } from "./async_context.ts";
import { callbacks, NO_ARGUMENTS } from "./callbacks.ts";
import { Hold } from "./liveness.ts";
import { probes } from "./probes.ts";
import { supervisor } from "./supervisor.ts";
import { drain } from "./ticks.ts";
import { TimerHeap, type Scheduled } from "./timer_heap.ts";
import defer * as promises from "../node/timers/promises.ts";

type Callback = (...args: any[]) => void;

export const MAX_DELAY = 2 ** 31 - 1;
const { trunc } = Math;

const heap = new TimerHeap<Timeout>();
/** The timers whose id has been asked for, which can be cleared by it. */
const byId = new Map<string, Timeout>();
let lastId = 0;
const warned = new Set<string>();

function toDelay(value: unknown): number {
  const delay = value === undefined ? 1 : (value as number) * 1;
  if (delay >= 1 && delay <= MAX_DELAY) return delay;
  const warn = (problem: string, type: string) =>
    supervisor.warn(`${delay} ${problem}.\nTimeout duration was set to 1.`, type);
  const warnOnce = (problem: string, type: string) => warned.has(type) || (warned.add(type), warn(problem, type));
  if (delay > MAX_DELAY) warn("does not fit into a 32-bit signed integer", "TimeoutOverflowWarning");
  else if (delay < 0) warnOnce("is a negative number", "TimeoutNegativeWarning");
  else if (Number.isNaN(delay)) warnOnce("is not a number", "TimeoutNaNWarning");
  return 1;
}

let fire: (timer: Timeout, now: number) => void;

/** The fields with an underscore are Node's, which packages read and write. */
export class Timeout {
  _idleTimeout: number;
  _idleStart = 0;
  _onTimeout: Callback | null;
  _timerArgs: unknown[] | undefined;
  _repeat: number | null;
  _destroyed = false;
  #hold = new Hold();
  #slot: Scheduled<Timeout> = { owner: this, due: 0, order: 0, index: -1 };
  #context = getAsyncContext();
  #id: number | undefined;

  constructor(callback: Callback, delay: unknown, args: unknown[], repeats: boolean) {
    validateFunction(callback, "callback");
    this._idleTimeout = toDelay(delay);
    this._onTimeout = callback;
    this._timerArgs = args.length === 0 ? undefined : args;
    this._repeat = repeats ? this._idleTimeout : null;
    this.#schedule(op_now());
  }

  #schedule(start: number): void {
    this._idleStart = trunc(start);
    this._destroyed = false;
    this.#hold.active = true;
    heap.schedule(this.#slot, start + trunc(this._idleTimeout));
  }

  #retire(): void {
    this._destroyed = true;
    this.#hold.active = false;
    this.#context = undefined;
    heap.remove(this.#slot);
    if (this.#id !== undefined) byId.delete(`${this.#id}`);
  }

  refresh(): this {
    if (this._idleTimeout < 0) return this;
    if (this._destroyed) this.#context = getAsyncContext();
    this.#schedule(op_now());
    return this;
  }

  // Node lets these two be called on any object.
  ref(): this {
    if (#hold in this) this.#hold.referenced = true;
    return this;
  }

  unref(): this {
    if (#hold in this) this.#hold.referenced = false;
    return this;
  }

  hasRef(): boolean {
    return this.#hold.referenced;
  }

  close(): this {
    this._onTimeout = null;
    this._idleTimeout = -1;
    this.#retire();
    return this;
  }

  [Symbol.dispose](): void {
    this.close();
  }

  [Symbol.toPrimitive](): number {
    this.#id ??= ++lastId;
    if (!this._destroyed) byId.set(`${this.#id}`, this);
    return this.#id;
  }

  static {
    fire = (timer, now) => {
      heap.remove(timer.#slot);
      setAsyncContext(timer.#context);
      try {
        if (timer._idleTimeout >= 0 && timer._onTimeout)
          callbacks.invoke(timer._onTimeout, timer, timer._timerArgs ?? NO_ARGUMENTS);
      } catch (error) {
        supervisor.uncaught(error);
      }
      if (timer._repeat && timer._idleTimeout >= 0 && timer._onTimeout) {
        timer._idleTimeout = timer._repeat;
        timer.#schedule(now);
      } else if (timer.#slot.index < 0) {
        timer.#retire();
      }
    };
  }
}

export function setTimeout<A extends unknown[]>(callback: (...args: A) => void, delay?: unknown, ...args: A): Timeout {
  return new Timeout(callback, delay, args, false);
}

Object.defineProperty(setTimeout, Symbol.for("nodejs.util.promisify.custom"), {
  get: () => promises.setTimeout,
  enumerable: true,
});

export function setInterval<A extends unknown[]>(callback: (...args: A) => void, delay?: unknown, ...args: A): Timeout {
  return new Timeout(callback, delay, args, true);
}

export function clearTimeout(timer: unknown): void {
  if (timer instanceof Timeout) timer.close();
  else if (typeof timer === "number" || typeof timer === "string") byId.get(`${timer}`)?.close();
}

export function clearInterval(timer: unknown): void {
  clearTimeout(timer);
}

/** Milliseconds until the next timer is due. */
export function timeToNextTimer(): number {
  const next = heap.first();
  return next === undefined ? Infinity : next.due - op_now();
}

/** Runs the timers that are due. Those that come due meanwhile wait for the next turn. */
export function runTimers(): void {
  if (heap.first() === undefined) return;
  const now = op_now();
  for (let next; (next = heap.first()) !== undefined && next.due <= now;) {
    probes.task?.("timer");
    fire(next.owner, next.owner._repeat ? op_now() : now);
    drain();
  }
}
