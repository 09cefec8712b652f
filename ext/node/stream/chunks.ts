// What a stream of bytes accepts as a chunk.

import { invalidArgType } from "../../base/errors.ts";
import defer * as buffers from "../buffer/buffer.ts";
import defer * as errors from "./errors.ts";

/** A Buffer on the same memory as `view`. */
export function asBuffer(view: ArrayBufferView): Buffer {
  const { Buffer } = buffers;
  return view instanceof Buffer ? (view as Buffer) : Buffer.from(view.buffer, view.byteOffset, view.byteLength);
}

export function invalidChunk(chunk: unknown): Error {
  return invalidArgType("chunk", ["string", "Buffer", "TypedArray", "DataView"], chunk);
}

export function validateEncoding(encoding: unknown): asserts encoding is BufferEncoding {
  if (encoding !== "utf8" && !buffers.Buffer.isEncoding(encoding as string)) throw errors.unknownEncoding(encoding);
}
