// Streams that write to a descriptor synchronously, so that no output is lost when the thread ends.

import { op_process } from "ext:ops";
import { validateInteger } from "../../base/validate.ts";
import defer * as buffer from "../buffer/buffer.ts";
import defer * as environment from "../process/env.ts";
import { emitOutput } from "../process/stdio.ts";
import { Writable } from "../stream/writable.ts";
import defer * as colors from "./colors.ts";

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
  columns: number;
  rows: number;

  constructor(fd: number) {
    super(fd);
    [this.columns, this.rows] = op_process("windowSize", fd);
  }

  getWindowSize(): [columns: number, rows: number] {
    return ([this.columns, this.rows] = op_process("windowSize", this.fd));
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
    return this.write(`\x1b[${direction < 0 ? 1 : direction > 0 ? 0 : 2}K`, done);
  }

  clearScreenDown(done?: Done): boolean {
    return this.write("\x1b[0J", done);
  }

  cursorTo(x: number, y?: number | Done, done?: Done): boolean {
    if (typeof y === "number") return this.write(`\x1b[${y + 1};${x + 1}H`, done);
    return this.write(`\x1b[${x + 1}G`, y ?? done);
  }

  moveCursor(dx: number, dy: number, done?: Done): boolean {
    const move = (by: number, back: string, forth: string) =>
      by ? `\x1b[${Math.abs(by)}${by < 0 ? back : forth}` : "";
    return this.write(move(dx, "D", "C") + move(dy, "A", "B"), done);
  }
}
