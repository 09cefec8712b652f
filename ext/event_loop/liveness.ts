// What keeps a thread alive. Timers, ports, workers and I/O all hold it in this one way.

let holds = 0;

export const isAlive = (): boolean => holds > 0;

/** Something that keeps its thread alive while it is both active and referenced. */
export class Hold {
  #active = false;
  #referenced = true;

  get active(): boolean {
    return this.#active;
  }

  set active(active: boolean) {
    if (this.#referenced && active !== this.#active) holds += active ? 1 : -1;
    this.#active = active;
  }

  get referenced(): boolean {
    return this.#referenced;
  }

  set referenced(referenced: boolean) {
    if (this.#active && referenced !== this.#referenced) holds += referenced ? 1 : -1;
    this.#referenced = referenced;
  }
}
