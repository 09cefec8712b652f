/** A place in a `TimerHeap`. `index` is -1 while it is in none. */
export interface Scheduled<T> {
  owner: T;
  due: number;
  order: number;
  index: number;
}

const before = <T>(a: Scheduled<T>, b: Scheduled<T>): boolean =>
  a.due < b.due || (a.due === b.due && a.order < b.order);

/** A binary heap by due time, and then by order of scheduling, from which any entry can be removed. */
export class TimerHeap<T> {
  #entries: Scheduled<T>[] = [];
  #scheduled = 0;

  first(): Scheduled<T> | undefined {
    return this.#entries.length === 0 ? undefined : this.#entries[0];
  }

  schedule(entry: Scheduled<T>, due: number): void {
    entry.due = due;
    entry.order = this.#scheduled++;
    this.#settle(entry, entry.index < 0 ? this.#entries.length : entry.index);
  }

  remove(entry: Scheduled<T>): void {
    if (entry.index < 0) return;
    const last = this.#entries.pop()!;
    if (last !== entry) this.#settle(last, entry.index);
    entry.index = -1;
  }

  /** Puts `entry` where it belongs, given a vacancy at `index`. */
  #settle(entry: Scheduled<T>, index: number): void {
    const entries = this.#entries;
    for (let parent; index > 0 && before(entry, entries[(parent = (index - 1) >> 1)]); index = parent) {
      (entries[index] = entries[parent]).index = index;
    }
    for (let child; (child = 2 * index + 1) < entries.length; index = child) {
      if (child + 1 < entries.length && before(entries[child + 1], entries[child])) child++;
      if (!before(entries[child], entry)) break;
      (entries[index] = entries[child]).index = index;
    }
    (entries[index] = entry).index = index;
  }
}
