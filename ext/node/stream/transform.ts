// `Transform` and `PassThrough`: duplexes whose output comes from their input.

import type * as Node from "node:stream";
import { nextTick } from "../../event_loop/ticks.ts";
import { Duplex } from "./duplex.ts";
import defer * as errors from "./errors.ts";
import type { Options } from "./side.ts";
import { type Callback, defineMembers, inherit, type StreamLike } from "./stream.ts";

/** The callback of a write whose output filled the buffer. The next `_read` releases it. */
const HELD = Symbol("heldCallback");

export interface Transform extends Node.Transform, Pick<Duplex, "_readableState" | "_writableState"> {
  [HELD]: Callback | undefined;
}

interface TransformConstructor {
  (this: object, options?: Options): void;
  new (options?: Node.TransformOptions): Transform;
  prototype: Transform;
}

export const Transform = function Transform(this: StreamLike, options?: Options): unknown {
  if (!(this instanceof Transform)) return Reflect.construct(Transform, [options]);
  const stream: StreamLike = this;
  // A mark of 0 asks for no buffering, which input held on the other side would defeat.
  if ((options?.highWaterMark ?? options?.readableHighWaterMark) === 0) {
    const writableHighWaterMark = options!.writableHighWaterMark ?? 0;
    options = { ...options, highWaterMark: undefined, readableHighWaterMark: 0, writableHighWaterMark };
  }
  Duplex.call(stream, options);
  // Output comes from writes, not from `_read`, so it can be emitted at once.
  stream._readableState.sync = false;
  stream[HELD] = undefined;
  if (typeof options?.transform === "function") stream._transform = options.transform;
  if (typeof options?.flush === "function") stream._flush = options.flush;
  stream.on("prefinish", flushAfterOwnFinal);
} as unknown as TransformConstructor;

inherit(Transform, Duplex);

function flush(this: Transform, callback: Callback): void {
  const end = (error?: unknown, last?: unknown) => {
    if (error) return callback(error);
    if (last !== undefined && last !== null) this.push(last);
    this.push(null);
    callback();
  };
  if (typeof this._flush === "function" && !this.destroyed) this._flush(end);
  else end();
}

function flushAfterOwnFinal(this: Transform): void {
  if (this._final !== flush) flush.call(this, (error) => error && this.destroy(error));
}

defineMembers(Transform.prototype, {
  _final: flush,

  _transform() {
    throw errors.notImplemented("_transform()");
  },

  _write(chunk: unknown, encoding: BufferEncoding, callback: Callback) {
    const output = this._readableState;
    const before = output.length;
    this._transform(chunk, encoding, (error, result) => {
      if (error) return callback(error);
      if (result !== undefined && result !== null) this.push(result);
      // An ended side gets no more `_read`. The tick lets it emit "end" before more is written.
      if (output.ended) return nextTick(callback);
      const filled = output.length !== before && output.length >= output.highWaterMark;
      if (filled && !this._writableState.ended) this[HELD] = callback;
      else callback();
    });
  },

  _read() {
    const held = this[HELD];
    this[HELD] = undefined;
    held?.();
  },
});

export const PassThrough = function PassThrough(this: StreamLike, options?: Options): unknown {
  if (!(this instanceof PassThrough)) return Reflect.construct(PassThrough, [options]);
  Transform.call(this as object, options);
} as unknown as TransformConstructor;

inherit(PassThrough, Transform);

defineMembers(PassThrough.prototype, {
  _transform(chunk: unknown, _encoding: BufferEncoding, callback: Node.TransformCallback) {
    callback(null, chunk);
  },
});
