const INITIAL_SLOTS = 4;
/** An empty queue that grew beyond this gives its memory back. */
const RETAINED_SLOTS = 1024;

/** A double-ended queue on a ring, whose size is a power of two. It allocates at the first item. */
export class Queue<T> {
  size = 0;
  #slots: (T | undefined)[] = [];
  #head = 0;

  /** Of an empty queue, it is `undefined`. */
  first(): T {
    return this.#slots[this.#head] as T;
  }

  replaceFirst(item: T): void {
    this.#slots[this.#head] = item;
  }

  push(item: T): void {
    if (this.size === this.#slots.length) this.#grow();
    this.#slots[this.#slot(this.size++)] = item;
  }

  unshift(item: T): void {
    if (this.size === this.#slots.length) this.#grow();
    this.#head = this.#slot(-1);
    this.#slots[this.#head] = item;
    this.size++;
  }

  /** The queue must not be empty. */
  shift(): T {
    const item = this.first();
    this.#slots[this.#head] = undefined;
    this.#head = this.#slot(1);
    if (--this.size === 0 && this.#slots.length > RETAINED_SLOTS) this.clear();
    return item;
  }

  clear(): void {
    this.#slots = [];
    this.#head = this.size = 0;
  }

  shiftAll(): T[] {
    const items = [];
    while (this.size > 0) items.push(this.shift());
    return items;
  }

  toArray(): T[] {
    return Array.from({ length: this.size }, (_, index) => this.#slots[this.#slot(index)] as T);
  }

  #slot(index: number): number {
    return (this.#head + index) & (this.#slots.length - 1);
  }

  #grow(): void {
    const slots: (T | undefined)[] = [];
    const capacity = this.size * 2 || INITIAL_SLOTS;
    for (let i = 0; i < capacity; i++) slots.push(i < this.size ? this.#slots[this.#slot(i)] : undefined);
    this.#slots = slots;
    this.#head = 0;
  }
}
