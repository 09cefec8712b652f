// `Transform` and `PassThrough`: duplexes whose output comes from their input.

import type * as Node from "node:stream";
import { nextTick } from "../../event_loop/ticks.ts";
import { Duplex } from "./duplex.ts";
import defer * as errors from "./errors.ts";
import type { Options } from "./side.ts";
import { type Callback, defineMembers, inherit, isInstance, type StreamLike } from "./stream.ts";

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
  if (!isInstance(this, Transform)) return Reflect.construct(Transform, [options]);
  // A mark of 0 asks for no buffering, which input held on the other side would defeat.
  if ((options?.highWaterMark ?? options?.readableHighWaterMark) === 0) {
    const writableHighWaterMark = options!.writableHighWaterMark ?? 0;
    options = { ...options, highWaterMark: undefined, readableHighWaterMark: 0, writableHighWaterMark };
  }
  Duplex.call(this, options);
  // Output comes from writes, not from `_read`, so it can be emitted at once.
  this._readableState.sync = false;
  this[HELD] = undefined;
  if (typeof options?.transform === "function") this._transform = options.transform;
  if (typeof options?.flush === "function") this._flush = options.flush;
  this.on("prefinish", flushAfterOwnFinal);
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
  if (!isInstance(this, PassThrough)) return Reflect.construct(PassThrough, [options]);
  Transform.call(this, options);
} as unknown as TransformConstructor;

inherit(PassThrough, Transform);

defineMembers(PassThrough.prototype, {
  _transform(chunk: unknown, _encoding: BufferEncoding, callback: Node.TransformCallback) {
    callback(null, chunk);
  },
});
