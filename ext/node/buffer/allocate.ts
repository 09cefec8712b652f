// Where a Buffer's memory comes from.
//
// V8 is built to keep every typed array's bytes off its heap, so that one with an ArrayBuffer of its own
// costs several times as much as a view. Small Buffers therefore share a pool, as in Node. The pool is
// small because a message that holds one of them carries all of it. No memory is ever handed out twice.

import { markAsUntransferable } from "../../clone/marks.ts";
import { type Codec, utf8 } from "../../web/encoding/codecs.ts";

/** Makes Buffers. The public constructor is a function that can also be called, and shares this prototype. */
export const RawBuffer = class Buffer extends Uint8Array {} as unknown as {
  new (source: number | ArrayLike<number>): Buffer<ArrayBuffer>;
  new <T extends ArrayBufferLike>(buffer: T, offset?: number, length?: number): Buffer<T>;
  prototype: Buffer;
};

let memory = new ArrayBuffer(0);
let pool = new Uint8Array(memory);
let used = 0;

/** Whether `size` bytes should come from the pool. If so, it now has room for them. */
function reserve(size: number, poolSize: number): boolean {
  if (size === 0 || size >= poolSize >>> 1) return false;
  if (size > pool.length - used) {
    memory = new ArrayBuffer(poolSize);
    markAsUntransferable(memory);
    pool = new Uint8Array(memory);
    used = 0;
  }
  return true;
}

function take(size: number): Buffer<ArrayBuffer> {
  const buffer = new RawBuffer(memory, used, size);
  // Aligned, so that any typed array can view a Buffer.
  used += (size + 7) & ~7;
  return buffer;
}

export function allocate(size: number, poolSize: number): Buffer<ArrayBuffer> {
  return reserve(size, poolSize) ? take(size) : new RawBuffer(size);
}

export function allocateText(text: string, codec: Codec, poolSize: number): Buffer<ArrayBuffer> {
  // Short text need not be measured: room for the worst case is as good.
  const room = codec === utf8 && text.length <= 128 ? text.length * 3 : codec.byteLength(text);
  if (reserve(room, poolSize)) return take(codec.write(text, pool, used, room));
  const buffer = new RawBuffer(room);
  const written = codec.write(text, buffer, 0, room);
  return written === room ? buffer : new RawBuffer(buffer.buffer.slice(0, written));
}
