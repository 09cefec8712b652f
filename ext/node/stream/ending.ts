// A writable side's way from `end` to "finish".

import { nextTick } from "../../event_loop/ticks.ts";
import defer * as errors from "./errors.ts";
import type { Callback } from "./stream.ts";
import type { WritableState } from "./writable_state.ts";

// The stages of a writable side, in order.
export const OPEN = 0;
/** `end` has been called, and writes remain. */
export const ENDING = 1;
/** `_final` has not called back, or has failed. */
export const FINALIZING = 2;
/** "prefinish" has been emitted. */
export const SEALED = 3;
/** "finish" is a tick away. */
export const DUE = 4;
export const FINISHED = 5;

export class Ending {
  readonly #side: WritableState;
  #callbacks: Callback[] | undefined = undefined;

  constructor(side: WritableState) {
    this.#side = side;
  }

  get awaited(): boolean {
    return this.#callbacks !== undefined;
  }

  whenSettled(callback: Callback): void {
    (this.#callbacks ??= []).push(callback);
  }

  settle(error: unknown): void {
    const callbacks = this.#callbacks;
    this.#callbacks = undefined;
    callbacks?.forEach((callback) => callback(error));
  }

  /** Goes as far as the writes allow. `_final` waits for their completion, and "finish" for their callbacks. */
  advance(atOnce = false): void {
    const side = this.#side;
    if (side.length > 0 || !side.idle || !this.#viable()) return;
    if (side.stage === ENDING) {
      if (typeof side.life.stream._final === "function") return this.#finalize();
      this.#seal();
    }
    if (side.stage !== SEALED || side.pendingcb > 0) return;
    side.stage = DUE;
    const finish = () => void (this.#viable() && this.#finish());
    if (atOnce) finish();
    else nextTick(finish);
  }

  #viable(): boolean {
    const { life } = this.#side;
    return life.healthy && life.constructed && !life.errorEmitted && !life.closeEmitted;
  }

  #finalize(): void {
    const side = this.#side;
    side.stage = FINALIZING;
    let returned = false;
    const done = (error: unknown) => {
      if (side.stage > FINALIZING) return side.life.fail(error ?? errors.multipleCallback());
      if (error) {
        this.settle(error);
        return side.life.fail(error, !returned);
      }
      if (!this.#viable()) return;
      // All is safely out, so not even `destroy` calls "finish" off now.
      this.#seal(DUE);
      nextTick(() => this.#finish());
    };
    try {
      side.life.stream._final(done);
    } catch (error) {
      done(error);
    }
    returned = true;
  }

  #seal(stage = SEALED): void {
    this.#side.stage = stage;
    this.#side.life.stream.emit("prefinish");
  }

  #finish(): void {
    const { life } = this.#side;
    this.#side.stage = FINISHED;
    this.settle(null);
    life.stream.emit("finish");
    life.sideDone();
  }
}
