// The two ways to wait, blocking and not, for anything in `weft:sync`.

import { op_now, op_sync_block } from "ext:ops";
import { codedError } from "../../base/errors.ts";
import { hot } from "../../base/hot.ts";
import { Hold } from "../../event_loop/liveness.ts";
import { addSource, removeSource, TURN } from "../../event_loop/loop.ts";
import { MAX_DELAY, clearTimeout, setTimeout } from "../../event_loop/timers.ts";
import { onAbort, timeoutError, type CheckedOptions } from "../wait_options.ts";
import { MAX_PERMITS } from "./shared.ts";

export const PENDING = Symbol("pending");
/** In place of a token: only try. */
export const NO_WAIT = MAX_PERMITS;
const BLOCKING = 0;

export interface Operation<T> {
  /** On `PENDING`, Rust wakes `token` when it is worth trying again. */
  attempt(token: number): T | typeof PENDING;
  /** Ends the wait. False if it is too late, because the operation has succeeded with no value. */
  giveUp(token: number): boolean;
}

export function block<T>(operation: Operation<T>, { timeout }: CheckedOptions): T {
  const deadline = timeout === Infinity ? Infinity : op_now() + timeout;
  for (let result; ;) {
    if ((result = operation.attempt(BLOCKING)) !== PENDING) return result;
    const left = deadline === Infinity ? Infinity : deadline - op_now();
    const cycle = left > 0 ? op_sync_block(left) : undefined;
    if (cycle === null) continue;
    if (!operation.giveUp(BLOCKING)) return undefined as T;
    throw cycle === undefined ? timeoutError() : codedError(Error, "ERR_DEADLOCK", `Deadlock: ${cycle}`);
  }
}

interface Waiter {
  operation: Operation<unknown>;
  settle(fails: boolean, result: unknown): void;
  previous: Waiter | undefined;
  next: Waiter | undefined;
}

/** One thread's waits for one thing, in order. Only the first is known to Rust, so a release wakes only that. */
export class Line {
  #first: Waiter | undefined;
  #last: Waiter | undefined;
  #token = 0;
  #hold = new Hold();

  join<T>(operation: Operation<T>, { signal, timeout }: CheckedOptions): T | Promise<T> {
    const result = this.#first === undefined ? operation.attempt(NO_WAIT) : PENDING;
    if (result !== PENDING) return result;
    return new Promise<T>((resolve, reject) => {
      const cancel = (reason: unknown) => {
        const wasFirst = waiter === this.#first;
        if (wasFirst && !operation.giveUp(this.#token)) waiter.settle(false, undefined);
        else waiter.settle(true, reason);
        if (wasFirst) this.#advance();
      };
      const timer = timeout > MAX_DELAY ? undefined : setTimeout(() => cancel(timeoutError()), Math.ceil(timeout));
      const subscription = signal && onAbort(signal, () => cancel(signal.reason));
      const waiter: Waiter = {
        operation,
        settle: (fails, outcome) => {
          this.#remove(waiter);
          clearTimeout(timer);
          subscription?.[Symbol.dispose]();
          (fails ? reject : resolve)(outcome as T);
        },
        previous: this.#last,
        next: undefined,
      };
      this.#append(waiter);
    });
  }

  #append(waiter: Waiter): void {
    this.#last = waiter;
    if (waiter.previous !== undefined) {
      waiter.previous.next = waiter;
      return;
    }
    this.#first = waiter;
    this.#token = addSource(() => this.#advance(), "threads");
    hot.expect(TURN, 1);
    this.#hold.active = true;
    this.#advance();
  }

  #remove({ previous, next }: Waiter): void {
    if (previous === undefined) this.#first = next;
    else previous.next = next;
    if (next === undefined) this.#last = previous;
    else next.previous = previous;
    if (this.#first !== undefined) return;
    removeSource(this.#token);
    hot.expect(TURN, 0);
    this.#hold.active = false;
  }

  #advance(): void {
    for (let waiter; (waiter = this.#first) !== undefined;) {
      try {
        const result = waiter.operation.attempt(this.#token);
        if (result === PENDING) return;
        waiter.settle(false, result);
      } catch (error) {
        waiter.settle(true, error);
      }
    }
  }
}
