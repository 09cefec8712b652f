// Streams that read a descriptor which may stay silent for ever: a pipe or a terminal.

import { op_fs, op_process } from "ext:ops";
import { notSupported } from "../../base/errors.ts";
import type { Hold } from "../../event_loop/liveness.ts";
import { offload } from "../../event_loop/loop.ts";
import { Buffer } from "../buffer/buffer.ts";
import { Readable } from "../stream/readable.ts";

const CHUNK = 64 * 1024;

/** It keeps its thread alive only while it waits for input that the program wants. */
export class Input extends (Readable as unknown as typeof import("node:stream").Readable) {
  readonly fd: number;
  #scratch = Buffer.allocUnsafeSlow(CHUNK);
  #waiting: Hold | undefined;
  #referenced = true;
  /** The stream has asked for a chunk, and has not got it yet. */
  #asked = false;
  #paused = false;

  constructor(fd: number) {
    super({ highWaterMark: CHUNK });
    this.fd = fd;
    this.on("pause", () => this.#setPaused(true));
    this.on("resume", () => this.#setPaused(false));
  }

  override _read(): void {
    this.#asked = true;
    this.#update();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.#asked = false;
    this.#update();
    done(error);
  }

  override read(size?: number): any {
    // A paused stream is still read by hand, as `for await` does.
    if (size !== 0 || this.listenerCount("readable") > 0) this.#setPaused(false);
    return super.read(size);
  }

  ref(): this {
    this.#referenced = true;
    this.#update();
    return this;
  }

  unref(): this {
    this.#referenced = false;
    this.#update();
    return this;
  }

  #setPaused(paused: boolean): void {
    this.#paused = paused || (this.#paused && this.isPaused() && this.listenerCount("readable") === 0);
    this.#update();
  }

  #update(): void {
    const wanted = this.#asked && !this.#paused;
    if (wanted)
      this.#waiting ??= offload(
        (token) => op_process("whenReadable", this.fd, token),
        () => this.#take(),
      );
    if (this.#waiting) this.#waiting.referenced = wanted && this.#referenced;
  }

  #take(): void {
    this.#waiting = undefined;
    if (!this.#asked || this.#paused) return;
    let count;
    try {
      count = op_fs(0, "read", this.fd, this.#scratch, -1) as number;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "EAGAIN") this.#update();
      else this.destroy(error as Error);
      return;
    }
    this.#asked = false;
    this.push(count === 0 ? null : Buffer.from(this.#scratch.subarray(0, count)));
  }
}

export class ReadStream extends Input {
  isTTY = true;
  isRaw = false;

  setRawMode(raw: boolean): this {
    if (raw) throw notSupported("A terminal's raw mode");
    return this;
  }
}
