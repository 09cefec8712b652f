// Streams that write to a descriptor synchronously, so that no output is lost when the thread ends.

import { op_process } from "ext:ops";
import { validateInteger } from "../../base/validate.ts";
import { thisThread } from "../../event_loop/thread.ts";
import defer * as buffer from "../buffer/buffer.ts";
import process from "../process.ts";
import defer * as environment from "../process/env.ts";
import { emitOutput } from "../process/stdio.ts";
import defer * as cursor from "../readline/cursor.ts";
import { Writable } from "../stream/writable.ts";
import defer * as colors from "./colors.ts";
import { toTerminalFd } from "./descriptor.ts";

type Done = (error?: Error | null) => void;

export class Output extends (Writable as unknown as typeof import("node:stream").Writable) {
  readonly fd: number;
  /** Tells `pipe` and `pipeline` not to end it. */
  readonly _isStdio: boolean;

  constructor(fd: number) {
    super({ decodeStrings: false });
    this.fd = fd;
    this._isStdio = fd === 1 || fd === 2;
  }

  override _write(chunk: string | Uint8Array, encoding: BufferEncoding, done: Done): void {
    const data = typeof chunk === "string" && encoding !== "utf8" ? buffer.Buffer.from(chunk, encoding) : chunk;
    try {
      if (this.fd === 1 || this.fd === 2) emitOutput(this.fd, data);
      else op_process("write", this.fd, data);
    } catch (error) {
      return done(error as Error);
    }
    done();
  }

  /** The descriptor is never closed, so the stream is usable again afterwards. */
  override _destroy(error: Error | null, done: Done): void {
    done(error);
    (this as unknown as { _undestroy(): void })._undestroy();
  }

  // It never holds the thread, so these have nothing to change.
  ref(): this {
    return this;
  }

  unref(): this {
    return this;
  }
}

export class WriteStream extends Output {
  isTTY = true;

  constructor(fd: number) {
    super(toTerminalFd(fd));
    if (!thisThread.isMain) return;
    // Only while someone listens, as a listener for a signal rules out the report of a deadlock.
    const onSignal = () => this.emit("resize");
    const isAlone = (name: unknown) => name === "resize" && this.listenerCount(name) === 0;
    this.on("newListener", (name) => isAlone(name) && process.on("SIGWINCH", onSignal));
    this.on("removeListener", (name) => isAlone(name) && process.off("SIGWINCH", onSignal));
  }

  get columns(): number {
    return op_process("windowSize", this.fd)[0];
  }

  set columns(value: number) {
    Object.defineProperty(this, "columns", { value, writable: true, enumerable: true, configurable: true });
  }

  get rows(): number {
    return op_process("windowSize", this.fd)[1];
  }

  set rows(value: number) {
    Object.defineProperty(this, "rows", { value, writable: true, enumerable: true, configurable: true });
  }

  getWindowSize(): [columns: number, rows: number] {
    return [this.columns, this.rows];
  }

  getColorDepth(env = environment.env): number {
    return colors.colorDepth(env);
  }

  hasColors(count: number | NodeJS.ProcessEnv = 16, env?: NodeJS.ProcessEnv): boolean {
    if (typeof count === "object" && env === undefined) [count, env] = [16, count];
    validateInteger(count, "count", 2);
    return count <= 2 ** colors.colorDepth(env ?? environment.env);
  }

  clearLine(direction: number, done?: Done): boolean {
    return cursor.clearLine(this, direction, done);
  }

  clearScreenDown(done?: Done): boolean {
    return cursor.clearScreenDown(this, done);
  }

  cursorTo(x: number, y?: number | Done, done?: Done): boolean {
    return cursor.cursorTo(this, x, y, done);
  }

  moveCursor(dx: number, dy: number, done?: Done): boolean {
    return cursor.moveCursor(this, dx, dy, done);
  }
}
