// One stream of compression or decompression, under `node:zlib` and the Web's compression streams.
//
// Asynchronous work goes in steps, each with a bound on its input and its output. So no step holds a
// core for long, and whoever takes the output decides when there is more.

import { op_zlib_open, op_zlib_step } from "ext:ops";
import { codedError } from "../../base/errors.ts";
import { offload } from "../../event_loop/loop.ts";
import { codes, constants } from "./constants.ts";
import type { Settings } from "./settings.ts";

export type Reply = [
  output: ArrayBuffer | undefined,
  consumed: number,
  status?: number,
  message?: string,
  code?: string,
];

export interface Step {
  /** What came out, even if the data then proved corrupt. */
  output: ArrayBuffer | undefined;
  error?: Error;
  /** The compressed data ended before the input did. */
  trailing?: boolean;
  /** Takes the next step, if the input needs one. */
  next?: () => void;
}

export const NO_INPUT = new Uint8Array(0);
/** The bound on a stream's steps. It spreads the cost of two thread wake-ups over about a millisecond. */
export const STRIDE = 256 * 1024;

function open({ compress, brotli, windowBits, memLevel, level, strategy, dictionary, manyMembers }: Settings): object {
  const parameters = brotli ?? [windowBits, memLevel, level, strategy, dictionary, manyMembers];
  return op_zlib_open(compress, brotli !== undefined, parameters);
}

export class Engine {
  readonly settings: Settings;
  /** How much input has been taken. */
  consumed = 0;
  /** Opened by the first step, as a compressor is large. */
  #handle: object | undefined;

  constructor(settings: Settings) {
    this.settings = settings;
  }

  /** Takes all of `input` now, but stops at `room` bytes of output. */
  run(input: Uint8Array, flush: number, room: number): Step {
    return this.#read(this.#step(0, input, flush, room), input.length, room);
  }

  /** Starts on `input`, from `offset`, and calls `onStep` after each step of up to `stride` bytes in and out. */
  start(input: Uint8Array, flush: number, stride: number, onStep: (step: Step) => void, offset = 0): void {
    const { length } = input;
    const end = Math.min(offset + stride, length);
    const slice = end - offset === length ? input : input.subarray(offset, end);
    const finish = (error: Error | null, reply?: Reply) => {
      if (error) return onStep({ output: undefined, error });
      const step = this.#read(reply!, end - offset, stride);
      if (!step.error && !step.trailing && (end < length || step.output?.byteLength === stride)) {
        step.next = () => {
          if (input.length >= length) return this.start(input, flush, stride, onStep, offset + reply![1]);
          finish(codedError(TypeError, "ERR_INVALID_STATE", "The input was transferred or shrunk while in use"));
        };
      }
      onStep(step);
    };
    offload((token) => this.#step(token, slice, end === length ? flush : constants.Z_NO_FLUSH, stride), finish);
  }

  /** Frees the stream's state. Any further step begins a new stream. */
  close(): void {
    if (this.#handle !== undefined) op_zlib_step(0, this.#handle, undefined, 0, 0, 0, 0);
    this.#handle = undefined;
  }

  #step(token: number, input: Uint8Array, flush: number, room: number): Reply {
    const { level, strategy } = this.settings;
    this.#handle ??= open(this.settings);
    return op_zlib_step(token, this.#handle, input, flush, level, strategy, room);
  }

  #read([output, consumed, errno, message, code]: Reply, offered: number, room: number): Step {
    this.consumed += consumed;
    if (errno !== undefined)
      return { output, error: Object.assign(new Error(message), { errno, code: code ?? codes[errno] }) };
    const trailing = consumed < offered && output?.byteLength !== room;
    if (!trailing || !this.settings.rejectGarbageAfterEnd) return { output, trailing };
    const complaint = "Trailing junk found after the end of the compressed stream";
    return { output, error: codedError(TypeError, "ERR_TRAILING_JUNK_AFTER_STREAM_END", complaint) };
  }
}
