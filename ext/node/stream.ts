// `node:stream`.

import defer * as aborting from "./stream/abort.ts";
import { asBuffer } from "./stream/chunks.ts";
import defer * as composition from "./stream/compose.ts";
import { Duplex } from "./stream/duplex.ts";
import defer * as pairs from "./stream/duplex_pair.ts";
import defer * as pipelines from "./stream/pipeline.ts";
import { finished } from "./stream/finished.ts";
import promises from "./stream/promises.ts";
import { Readable } from "./stream/readable.ts";
import { getDefaultHighWaterMark, type Options, setDefaultHighWaterMark } from "./stream/side.ts";
import { isDestroyed, isDisturbed, isErrored, isReadable, isWritable } from "./stream/status.ts";
import { Stream } from "./stream/stream.ts";
import { PassThrough, Transform } from "./stream/transform.ts";
import { Writable } from "./stream/writable.ts";

const pipeline = (...args: unknown[]) => pipelines.pipeline(...args);

const PROMISIFIED = Symbol.for("nodejs.util.promisify.custom");
Object.defineProperty(pipeline, PROMISIFIED, { value: promises.pipeline, enumerable: true });
Object.defineProperty(finished, PROMISIFIED, { value: promises.finished, enumerable: true });

export default Object.assign(Stream, {
  Stream,
  Readable,
  Writable,
  Duplex,
  Transform,
  PassThrough,

  pipeline,
  finished,
  promises,
  compose: (...streams: unknown[]) => composition.compose(...streams),
  duplexPair: (options?: Options) => pairs.duplexPair(options),
  addAbortSignal: (signal: AbortSignal, stream: unknown) => aborting.addAbortSignal(signal, stream),
  destroy: (stream: unknown, error?: unknown) => aborting.destroy(stream, error),

  isDestroyed,
  isDisturbed,
  isErrored,
  isReadable,
  isWritable,
  getDefaultHighWaterMark,
  setDefaultHighWaterMark,

  // Undocumented, and used by packages that carry a copy of Node's streams.
  _isArrayBufferView: ArrayBuffer.isView,
  _isUint8Array: (value: unknown) => value instanceof Uint8Array,
  _uint8ArrayToBuffer: asBuffer,
});
