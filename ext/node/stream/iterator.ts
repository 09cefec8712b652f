// Async iteration of a readable stream. It behaves as an async generator would, but answers from the
// buffer with one promise and no suspension.

import { validateObject } from "../../base/validate.ts";
import { destroy } from "./abort.ts";
import { finished } from "./finished.ts";
import defer * as legacy from "./legacy.ts";
import type { Options } from "./side.ts";
import { isThenable } from "./status.ts";
import type { StreamLike } from "./stream.ts";
import { Wakeup } from "./wakeup.ts";

type Result = Promise<IteratorResult<any>>;

class StreamIterator {
  readonly stream: StreamLike;
  readonly #destroyOnReturn: boolean;
  readonly #wakeup = new Wakeup();
  /** Set by the first `next`. */
  #unwatch: (() => void) | undefined;
  /** How the stream ended, once it has. */
  #outcome: { error: unknown } | undefined;
  #closed = false;
  /** The calls that have not been answered, and the last of them. */
  #pending = 0;
  #last: Result | undefined;

  constructor(stream: StreamLike, destroyOnReturn: boolean) {
    this.stream = stream;
    this.#destroyOnReturn = destroyOnReturn;
  }

  next(): Result {
    if (this.#pending > 0) return this.#inTurn(() => this.#answer(this.#take()));
    try {
      const value = this.#take();
      if (value !== null && !isThenable(value)) return Promise.resolve({ value, done: false });
      return this.#inTurn(() => this.#answer(value));
    } catch (error) {
      return this.throw(error);
    }
  }

  return(value?: unknown): Result {
    return this.#inTurn(async () => {
      this.#close(false);
      return { value: await value, done: true };
    });
  }

  throw(error: unknown): Result {
    return this.#inTurn(() => Promise.reject(error));
  }

  /** Runs `step` after the calls before it. Its failure ends the iteration. */
  #inTurn(step: () => Result): Result {
    const run = async () => {
      try {
        return await step();
      } catch (error) {
        this.#close(true);
        throw error;
      } finally {
        this.#pending--;
      }
    };
    return (this.#last = this.#pending++ === 0 ? run() : this.#last!.then(run, run));
  }

  #take(): any {
    if (this.#closed) return null;
    if (this.#unwatch === undefined) this.#watch();
    return this.stream.destroyed ? null : this.stream.read();
  }

  #watch(): void {
    this.stream.on("readable", this.#wakeup.wake);
    this.#unwatch = finished(this.stream, { writable: false }, (error) => {
      this.#outcome = { error };
      this.#wakeup.wake();
    });
  }

  async #answer(chunk: any): Result {
    for (; chunk === null; chunk = this.#take()) {
      if (this.#closed || this.#outcome) {
        if (!this.#closed && this.#outcome!.error) throw this.#outcome!.error;
        this.#close(false);
        return { value: undefined, done: true };
      }
      await this.#wakeup.wait();
    }
    return { value: isThenable(chunk) ? await chunk : chunk, done: false };
  }

  #close(failed: boolean): void {
    const started = this.#unwatch !== undefined && !this.#closed;
    this.#closed = true;
    if (!started) return;
    const { stream } = this;
    const exhausted = this.#outcome !== undefined;
    // A duplex that has only run out of input may still have output to write.
    const halfOpen = exhausted && !failed && stream.allowHalfOpen === true && stream.writable === true;
    const wanted = (failed || this.#destroyOnReturn) && (!exhausted || stream._readableState?.autoDestroy);
    // The listeners stay on a destroyed stream, to absorb its error.
    if (wanted && !halfOpen) return destroy(stream);
    stream.off("readable", this.#wakeup.wake);
    this.#unwatch!();
  }
}

const asyncGeneratorPrototype = Object.getPrototypeOf(async function* () {}).prototype;
Object.setPrototypeOf(StreamIterator.prototype, Object.getPrototypeOf(asyncGeneratorPrototype));

export function iterate(stream: StreamLike, options?: Options): AsyncIterableIterator<any> {
  if (options !== undefined) validateObject(options, "options");
  if (typeof stream.read !== "function") stream = legacy.readableOf(stream, { objectMode: true });
  const iterator: AsyncIterator<any> = new StreamIterator(stream, options?.destroyOnReturn !== false);
  return iterator as AsyncIterableIterator<any>;
}
