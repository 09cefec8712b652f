// Callbacks for when a descriptor is ready: a socket, a pipe, a terminal, or anything else that epoll takes.

import { op_watch } from "ext:ops";
import defer * as errno from "../base/errno.ts";
import { getAsyncContext, setAsyncContext } from "./async_context.ts";
import { Hold } from "./liveness.ts";
import { addSource, removeSource } from "./loop.ts";

/**
 * Watches one descriptor, which it neither owns nor reads. While `reading` is set, `onReadable` runs once in each
 * turn in which a read would not block, as at the end of the data or after an error. `writing` is alike. Another
 * process may get there first, so the descriptor should be non-blocking.
 *
 * Setting either can throw: EPERM for a regular file, and EEXIST if the thread already watches the descriptor.
 * Call `stop` before closing it.
 */
export class Watcher {
  /** The async context of the callbacks. */
  context = getAsyncContext();
  readonly #fd: number;
  readonly #onReadable: () => void;
  readonly #onWritable: (() => void) | undefined;
  readonly #hold = new Hold();
  #referenced = true;
  // The tokens of the two sources, or 0.
  #readable = 0;
  #writable = 0;

  constructor(fd: number, onReadable: () => void, onWritable?: () => void) {
    this.#fd = fd;
    this.#onReadable = onReadable;
    this.#onWritable = onWritable;
  }

  get reading(): boolean {
    return this.#readable !== 0;
  }

  set reading(reading: boolean) {
    if (reading !== this.reading) this.#watch(reading ? this.#source(this.#onReadable) : 0, this.#writable);
  }

  get writing(): boolean {
    return this.#writable !== 0;
  }

  set writing(writing: boolean) {
    if (writing !== this.writing) this.#watch(this.#readable, writing ? this.#source(this.#onWritable!) : 0);
  }

  /** Whether reading keeps the thread alive. Writing always does, so that no data is lost. */
  get referenced(): boolean {
    return this.#referenced;
  }

  set referenced(referenced: boolean) {
    this.#referenced = referenced;
    this.#updateHold();
  }

  stop(): void {
    if (this.reading || this.writing) this.#watch(0, 0);
  }

  #source(callback: () => void): number {
    return addSource(() => {
      setAsyncContext(this.context);
      callback();
    });
  }

  #watch(readable: number, writable: number): void {
    const status = op_watch(this.#fd, this.reading || this.writing, readable, writable);
    if (readable !== this.#readable) removeSource(status < 0 ? readable : this.#readable);
    if (writable !== this.#writable) removeSource(status < 0 ? writable : this.#writable);
    if (status < 0) throw errno.briefSystemError(status, "epoll_ctl");
    this.#readable = readable;
    this.#writable = writable;
    this.#updateHold();
  }

  #updateHold(): void {
    this.#hold.active = this.writing || (this.reading && this.#referenced);
  }
}
