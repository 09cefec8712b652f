// The check phase: `setImmediate`.

import { validateFunction } from "../base/validate.ts";
import { getAsyncContext, setAsyncContext } from "./async_context.ts";
import { callbacks } from "./callbacks.ts";
import { Hold } from "./liveness.ts";
import { probes } from "./probes.ts";
import { supervisor } from "./supervisor.ts";
import { drain } from "./ticks.ts";
import defer * as promises from "../node/timers/promises.ts";

type Callback = (...args: any[]) => void;

const queue = { first: undefined as Immediate | undefined, last: undefined as Immediate | undefined, referenced: 0 };
/** Active while any queued immediate is referenced. */
const hold = new Hold();

let retire: (immediate: Immediate) => void;
let runAll: () => void;

/** The fields with an underscore are Node's, which packages read. */
export class Immediate {
  _onImmediate: Callback | null;
  _destroyed = false;
  #args: unknown[] | undefined;
  #context = getAsyncContext();
  #referenced = false;
  #next: Immediate | undefined;

  constructor(callback: Callback, args: unknown[]) {
    validateFunction(callback, "callback");
    this._onImmediate = callback;
    this.#args = args;
    this.#reference(true);
    if (queue.last === undefined) queue.first = this;
    else queue.last.#next = this;
    queue.last = this;
  }

  #reference(referenced: boolean): this {
    if (referenced !== this.#referenced && !this._destroyed) {
      this.#referenced = referenced;
      hold.active = (queue.referenced += referenced ? 1 : -1) > 0;
    }
    return this;
  }

  ref(): this {
    return this.#reference(true);
  }

  unref(): this {
    return this.#reference(false);
  }

  hasRef(): boolean {
    return this.#referenced;
  }

  [Symbol.dispose](): void {
    retire(this);
  }

  static {
    retire = (immediate) => {
      immediate.#reference(false);
      immediate._destroyed = true;
      immediate._onImmediate = null;
      immediate.#args = immediate.#context = undefined;
    };

    runAll = () => {
      let next = queue.first;
      queue.first = queue.last = undefined;
      while (next !== undefined) {
        const immediate = next;
        const callback = immediate._onImmediate;
        const args = immediate.#args!;
        next = immediate.#next;
        immediate.#next = undefined;
        if (immediate._destroyed) continue;
        probes.task?.("immediate");
        setAsyncContext(immediate.#context);
        retire(immediate);
        try {
          callbacks.invoke(callback!, immediate, args);
        } catch (error) {
          supervisor.uncaught(error);
        }
        drain();
      }
    };
  }
}

export function setImmediate<A extends unknown[]>(callback: (...args: A) => void, ...args: A): Immediate {
  return new Immediate(callback, args);
}

Object.defineProperty(setImmediate, Symbol.for("nodejs.util.promisify.custom"), {
  get: () => promises.setImmediate,
  enumerable: true,
});

export function clearImmediate(immediate: unknown): void {
  if (immediate instanceof Immediate) retire(immediate);
}

/** Whether the poll phase must not wait. */
export const hasImmediates = (): boolean => hold.active;

/** Runs the immediates queued so far. Those that they queue wait for the next turn. */
export function runImmediates(): void {
  if (queue.first !== undefined) runAll();
}
