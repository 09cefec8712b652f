// Streams that read a descriptor which may stay silent for ever, and which other processes may share: a pipe, a
// socket or a terminal. They leave it blocking, and take nothing from it while they are paused.

import { op_process } from "ext:ops";
import { Watcher } from "../../event_loop/reactor.ts";
import { nextTick } from "../../event_loop/ticks.ts";
import { Buffer } from "../buffer/buffer.ts";
import { callSync } from "../fs/calls.ts";
import { Readable } from "../stream/readable.ts";
import { toTerminalFd } from "./descriptor.ts";

const CHUNK = 64 * 1024;

/** It keeps its thread alive only while it waits for input that the program wants. */
export class Input extends (Readable as unknown as typeof import("node:stream").Readable) {
  readonly fd: number;
  bytesRead = 0;
  readonly #watcher: Watcher;
  #scratch: Buffer | undefined;
  /** The stream has asked for a chunk, and has not got it yet. */
  #asked = false;
  #paused = false;

  constructor(fd: number, options?: object) {
    super({ highWaterMark: CHUNK, ...options });
    this.fd = fd;
    this.#watcher = new Watcher(fd, () => this.#take());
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
    this.#watcher.referenced = true;
    return this;
  }

  unref(): this {
    this.#watcher.referenced = false;
    return this;
  }

  #setPaused(paused: boolean): void {
    this.#paused = paused || (this.#paused && this.isPaused() && this.listenerCount("readable") === 0);
    this.#update();
  }

  #update(): void {
    try {
      this.#watcher.reading = this.#asked && !this.#paused;
    } catch (error) {
      this.destroy(error as Error);
    }
  }

  #take(): void {
    const scratch = (this.#scratch ??= Buffer.allocUnsafeSlow(CHUNK));
    let count;
    try {
      count = callSync(["readAvailable", this.fd, scratch]);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") this.destroy(error as Error);
      return;
    }
    this.#asked = false;
    this.bytesRead += count;
    // A flowing stream asks again before the next turn, and the watch is then spared two system calls.
    nextTick(() => nextTick(() => this.#update()));
    if (count === CHUNK) this.#scratch = undefined;
    this.push(count === 0 ? null : count === CHUNK ? scratch : Buffer.from(scratch.subarray(0, count)));
  }
}

export class ReadStream extends Input {
  isTTY = true;
  isRaw = false;

  constructor(fd: number, options?: object) {
    // With no room to read ahead, what is typed for the next program stays in the terminal.
    super(toTerminalFd(fd), { highWaterMark: 0, ...options });
  }

  setRawMode(raw: unknown): this {
    try {
      op_process("setRawMode", this.fd, Boolean(raw));
      this.isRaw = Boolean(raw);
    } catch (error) {
      this.emit("error", error);
    }
    return this;
  }
}
