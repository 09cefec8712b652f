// First-in, first-out queues that take constant time per item.

import { invalidArgValue } from "../../base/errors.ts";

const FIRST_CAPACITY = 4;
/** An emptied queue gives back any more room than this. */
const IDLE_CAPACITY = 1024;

export class Queue<T> {
  length = 0;
  /** A ring, whose size is a power of two. */
  #slots: (T | undefined)[] = [];
  #head = 0;

  get first(): T | undefined {
    return this.length === 0 ? undefined : this.#slots[this.#head];
  }

  push(item: T): void {
    if (this.length === this.#slots.length) this.#grow();
    this.#slots[(this.#head + this.length++) & (this.#slots.length - 1)] = item;
  }

  /** The queue must not be empty. */
  shift(): T {
    const item = this.#slots[this.#head] as T;
    this.#slots[this.#head] = undefined;
    this.#head = (this.#head + 1) & (this.#slots.length - 1);
    if (--this.length === 0 && this.#slots.length > IDLE_CAPACITY) this.clear();
    return item;
  }

  clear(): void {
    this.#slots = [];
    this.#head = this.length = 0;
  }

  /** Empties the queue, and returns what was in it. */
  takeAll(): T[] {
    const items = [];
    while (this.length > 0) items.push(this.shift());
    return items;
  }

  #grow(): void {
    const old = this.#slots;
    const capacity = Math.max(FIRST_CAPACITY, old.length * 2);
    const slots = [];
    for (let i = 0; i < capacity; i++) {
      slots.push(i < old.length ? old[(this.#head + i) & (old.length - 1)] : undefined);
    }
    this.#slots = slots;
    this.#head = 0;
  }
}

/** Chunks, each with the size that a queuing strategy gave it. */
export class SizedQueue {
  totalSize = 0;
  /** Each chunk, and then its size. */
  #items = new Queue<unknown>();

  get isEmpty(): boolean {
    return this.#items.length === 0;
  }

  get first(): unknown {
    return this.#items.first;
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
