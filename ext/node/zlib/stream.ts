// The streams of `node:zlib`.

import { codedError } from "../../base/errors.ts";
import { nextTick } from "../../event_loop/ticks.ts";
import { RawBuffer } from "../buffer/allocate.ts";
import defer * as ending from "../stream/finished.ts";
import { type Callback, defineMembers, inherit, inheritLater, isInstance } from "../stream/stream.ts";
import type { Transform } from "../stream/transform.ts";
import defer * as transform from "../stream/transform.ts";
import { constants } from "./constants.ts";
import { Engine, NO_INPUT, type Step, STRIDE } from "./engine.ts";
import { type Mode, type Options, readFlush, readLevel, readSettings, readStrategy } from "./settings.ts";
import { convertNow, toInput } from "./whole.ts";

export const ENGINE = Symbol("engine");
/** The step that waits until the reader wants more. */
const PAUSED = Symbol("paused");

export interface Zlib extends Transform {
  [ENGINE]: Engine;
  [PAUSED]: (() => void) | undefined;
}

interface Order {
  flush: number;
  tuning?: { level: number; strategy: number };
}

/** A flush takes its turn among the writes as an empty chunk, which stands for one of these. */
const orders = new WeakMap<object, Order>();

function enqueue(stream: Zlib, order: Order, callback: Callback | undefined): void {
  if (stream.writableFinished) {
    if (callback) nextTick(callback);
  } else if (stream.writableEnded) {
    if (callback) stream.once("end", callback);
  } else {
    const chunk = new RawBuffer(0);
    orders.set(chunk, order);
    stream.write(chunk, callback);
  }
}

/** Whether so much is unread that no more should be made. This is what contains a compression bomb. */
const isFull = ({ _readableState: output }: Zlib): boolean => output.length >= Math.max(output.highWaterMark, STRIDE);

function whenWanted(stream: Zlib, proceed: () => void): void {
  if (isFull(stream)) stream[PAUSED] = proceed;
  else proceed();
}

function deliver(stream: Zlib, output: ArrayBuffer | undefined): void {
  if (output === undefined) return;
  const { chunkSize } = stream[ENGINE].settings;
  for (let at = 0; at < output.byteLength && !stream.destroyed; at += chunkSize) {
    stream.push(new RawBuffer(output, at, Math.min(chunkSize, output.byteLength - at)));
  }
}

/**
 * The next step starts before this one's output is delivered, so that the two overlap. With `eager`,
 * that goes for the next write too, which `done` lets in.
 */
function convert(stream: Zlib, input: Uint8Array, flush: number, eager: boolean, done: Callback): void {
  const onStep = ({ output, error, trailing, next }: Step) => {
    if (stream.destroyed) return done();
    const early = next !== undefined || (eager && !error && !trailing && !isFull(stream));
    if (early) whenWanted(stream, next ?? done);
    deliver(stream, output);
    if (trailing) stream.push(null);
    if (!early) done(error);
  };
  const start = () => stream[ENGINE].start(input, flush, STRIDE, onStep);
  if (input.length === 0) start();
  else whenWanted(stream, start);
}

function Zlib() {}

inheritLater(Zlib, () => transform.Transform);

defineMembers(Zlib.prototype as Zlib, {
  get bytesWritten() {
    return this[ENGINE].consumed;
  },

  get _closed() {
    return this.destroyed;
  },

  // `tar` drives a stream synchronously, with these two.
  get _handle() {
    return this.destroyed ? null : this[ENGINE];
  },

  set _handle(_restored) {},

  _processChunk(chunk: Uint8Array, flush: number) {
    return convertNow(this[ENGINE], toInput(chunk, "chunk"), readFlush(this[ENGINE].settings.brotli, flush, "flush"));
  },

  _transform(chunk: Uint8Array, _encoding: string, callback: Callback) {
    const input = toInput(chunk, "chunk");
    const { settings } = this[ENGINE];
    const order = input.length === 0 ? orders.get(chunk) : undefined;
    const { ended, bufferedRequestCount, awaited } = this._writableState;
    // A write's own callback must find its output delivered.
    if (order === undefined) return convert(this, input, settings.flush, !awaited, callback);
    // A flush that only the end follows is one with it.
    const isLast = ended && bufferedRequestCount === 0 && order.tuning === undefined;
    convert(this, input, isLast ? settings.finishFlush : order.flush, false, (error) => {
      Object.assign(settings, order.tuning);
      callback(error);
    });
  },

  _flush(callback: Callback) {
    convert(this, NO_INPUT, this[ENGINE].settings.finishFlush, false, (error) => {
      this[ENGINE].close();
      callback(error);
    });
  },

  _read(size: number) {
    const paused = this[PAUSED];
    this[PAUSED] = undefined;
    if (paused) paused();
    else transform.Transform.prototype._read.call(this, size);
  },

  _destroy(error: Error | null, callback: Callback) {
    this[ENGINE].close();
    callback(error);
  },

  flush(kind?: number | Callback, callback?: Callback) {
    if (typeof kind === "function") [kind, callback] = [undefined, kind];
    enqueue(this, { flush: readFlush(this[ENGINE].settings.brotli, kind, "kind", "full") }, callback);
  },

  params(level?: number, strategy?: number, callback?: Callback) {
    const { settings } = this[ENGINE];
    const tuning = {
      level: readLevel(settings.level, level, "level"),
      strategy: readStrategy(settings.strategy, strategy, "strategy"),
    };
    enqueue(this, { flush: constants.Z_SYNC_FLUSH, tuning }, callback);
  },

  reset() {
    if (this.destroyed)
      throw codedError(Error, "ERR_STREAM_DESTROYED", "Cannot call reset after a stream was destroyed");
    this[ENGINE].close();
  },

  close(callback?: Callback) {
    if (callback) ending.finished(this, callback);
    this.destroy();
  },
});

export type ZlibClass = new (options?: Options | null) => Zlib;

export function streamClass(name: string, mode: Mode): ZlibClass {
  function Class(this: Zlib, options?: Options | null): unknown {
    if (!isInstance(this, Class)) return Reflect.construct(Class, [options]);
    const engine = new Engine(readSettings(mode, options));
    // zlib's `flush` is not Transform's, and both sides carry bytes.
    transform.Transform.call(this, {
      ...options,
      flush: undefined,
      encoding: undefined,
      objectMode: false,
      writableObjectMode: false,
    });
    this[ENGINE] = engine;
    this[PAUSED] = undefined;
  }
  inherit(Class, Zlib);
  if (mode.header === "brotli") Object.defineProperty(Class.prototype, "params", { value: undefined, writable: true });
  return Object.defineProperty(Class, "name", { value: name }) as unknown as ZlibClass;
}
