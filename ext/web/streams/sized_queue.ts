import { invalidArgValue } from "../../base/errors.ts";
import { Queue } from "../../base/queue.ts";

/** Chunks, each with the size that a queuing strategy gave it. */
export class SizedQueue {
  totalSize = 0;
  /** Each chunk, and then its size. */
  #items = new Queue<unknown>();

  get isEmpty(): boolean {
    return this.#items.size === 0;
  }

  get first(): unknown {
    return this.#items.first();
  }

  push(chunk: unknown, size: number): void {
    if (!(size >= 0 && size < Infinity)) throw invalidArgValue("size", size, undefined, RangeError);
    this.#items.push(chunk);
    this.#items.push(size);
    this.totalSize += size;
  }

  shift(): unknown {
    const chunk = this.#items.shift();
    // Rounding can take the total below zero.
    this.totalSize = Math.max(0, this.totalSize - (this.#items.shift() as number));
    return chunk;
  }

  clear(): void {
    this.#items.clear();
    this.totalSize = 0;
  }
}
