// The `Buffer` class: its constructors here, and its methods in the files beside this one.

import { op_bytes_compare, op_is_any_array_buffer } from "ext:ops";
import { invalidArgType } from "../../base/errors.ts";
import { validateArray, validateNumber } from "../../base/validate.ts";
import { bytesOf, typedArrayKind } from "../../web/encoding/bytes.ts";
import { codecFor, findCodec, utf8 } from "../../web/encoding/codecs.ts";
import { allocate, allocateText, RawBuffer } from "./allocate.ts";
import { byteMethods } from "./bytes.ts";
import { MAX_LENGTH, offsetOr, outOfBounds, validateBytes } from "./checks.ts";
import { numberMethods } from "./numbers.ts";
import { searchMethods } from "./search.ts";
import { textMethods } from "./text.ts";

export type Buffer<T extends ArrayBufferLike = ArrayBufferLike> = globalThis.Buffer<T>;

export const Buffer = function Buffer(value: unknown, encodingOrOffset?: unknown, length?: unknown) {
  if (typeof value !== "number") return from(value, encodingOrOffset, length);
  if (typeof encodingOrOffset === "string") throw invalidArgType("string", "string", value);
  return alloc(value);
} as unknown as BufferConstructor;

function fromText(text: string, encoding: unknown): Buffer {
  return allocateText(text, typeof encoding === "string" && encoding ? codecFor(encoding) : utf8, Buffer.poolSize);
}

function fromArrayLike(items: ArrayLike<number>): Buffer {
  const buffer = allocate(typeof items.length === "number" && items.length > 0 ? items.length : 0, Buffer.poolSize);
  if (buffer.length > 0) buffer.set(items);
  return buffer;
}

function fromArrayBuffer(memory: ArrayBufferLike, byteOffset: unknown, length: unknown): Buffer {
  const offset = Number(byteOffset) || 0;
  const room = memory.byteLength - offset;
  if (room < 0) throw outOfBounds("offset");
  if (length === undefined) return new RawBuffer(memory, offset);
  const size = Math.max(Number(length) || 0, 0);
  if (size > room) throw outOfBounds("length");
  return new RawBuffer(memory, offset, size);
}

function from(value: any, encodingOrOffset?: unknown, length?: unknown): Buffer {
  if (typeof value === "string") return fromText(value, encodingOrOffset);
  if (typeof value === "object" && value !== null) {
    if (typedArrayKind(value) !== undefined) return fromArrayLike(value);
    if (!Array.isArray(value) && op_is_any_array_buffer(value)) return fromArrayBuffer(value, encodingOrOffset, length);
    const inner = value.valueOf?.();
    if (inner !== value && inner !== null && (typeof inner === "string" || typeof inner === "object")) {
      return from(inner, encodingOrOffset, length);
    }
    if (value.length !== undefined || op_is_any_array_buffer(value.buffer)) return fromArrayLike(value);
    if (value.type === "Buffer" && Array.isArray(value.data)) return fromArrayLike(value.data);
    const text = typeof value[Symbol.toPrimitive] === "function" && value[Symbol.toPrimitive]("string");
    if (typeof text === "string") return fromText(text, encodingOrOffset);
  }
  throw invalidArgType("first argument", ["string", "Buffer", "ArrayBuffer", "Array", "Array-like Object"], value);
}

function alloc(size: number, fill?: unknown, encoding?: unknown): Buffer {
  validateNumber(size, "size", 0, MAX_LENGTH);
  const buffer = new RawBuffer(size);
  if (fill !== undefined && fill !== 0 && size > 0) byteMethods.fill.call(buffer, fill, 0, buffer.length, encoding);
  return buffer;
}

Object.assign(Buffer, {
  poolSize: 8192,
  from,

  copyBytesFrom(view: NodeJS.TypedArray, offset?: number, length?: number): Buffer {
    if (typedArrayKind(view) === undefined) throw invalidArgType("view", ["TypedArray"], view);
    const start = offsetOr(0, offset, "offset");
    return fromArrayLike(bytesOf(view.subarray(start, start + offsetOr(view.length, length, "length")))!);
  },

  of: (...items: number[]): Buffer => new RawBuffer(items),
  alloc,

  allocUnsafe: function allocUnsafe(size: number): Buffer {
    validateNumber(size, "size", 0, MAX_LENGTH);
    return allocate(Math.trunc(size), Buffer.poolSize);
  },

  allocUnsafeSlow: (size: number): Buffer => alloc(size),
  isBuffer: (value: unknown): boolean => value instanceof Buffer,

  compare(a: Uint8Array, b: Uint8Array): number {
    validateBytes(a, "buf1");
    validateBytes(b, "buf2");
    return op_bytes_compare(a, b);
  },

  isEncoding: (name: unknown): boolean => typeof name === "string" && findCodec(name) !== undefined,

  concat(list: readonly Uint8Array[], length?: number): Buffer {
    validateArray(list, "list");
    if (list.length === 0) return new RawBuffer(0);
    let total = 0;
    for (let i = 0; i < list.length; i++) {
      const part = list[i];
      if (typedArrayKind(part) !== "Uint8Array") validateBytes(part, `list[${i}]`);
      total += part!.byteLength;
    }
    const size = offsetOr(total, length, "length");
    const buffer = allocate(size, Buffer.poolSize);
    for (let i = 0, at = 0; i < list.length && at < size; i++) {
      const part = list[i]!;
      if (part.byteLength > 0) buffer.set(part.byteLength > size - at ? part.subarray(0, size - at) : part, at);
      at += part.byteLength;
    }
    return buffer;
  },

  byteLength(value: unknown, encoding?: unknown): number {
    if (typeof value === "string") return ((encoding ? findCodec(encoding) : utf8) ?? utf8).byteLength(value);
    if (ArrayBuffer.isView(value) || op_is_any_array_buffer(value)) return value.byteLength;
    throw invalidArgType("string", ["string", "Buffer", "ArrayBuffer"], value);
  },

  stringLength(input: unknown, encoding?: unknown): number {
    const bytes = bytesOf(input);
    if (bytes === undefined) throw invalidArgType("input", ["ArrayBuffer", "Buffer", "TypedArray"], input);
    return codecFor(encoding).decode(bytes).length;
  },
});

const { prototype } = RawBuffer;
Object.setPrototypeOf(Buffer, Uint8Array);
Object.defineProperties(Buffer, {
  prototype: { value: prototype },
  [Symbol.species]: { value: RawBuffer, configurable: true },
});
Object.assign(prototype, { constructor: Buffer }, numberMethods, textMethods, byteMethods, searchMethods);
for (const [alias, name] of [
  ["parent", "buffer"],
  ["offset", "byteOffset"],
] as const) {
  Object.defineProperty(prototype, alias, {
    enumerable: true,
    get() {
      return this instanceof Buffer ? this[name] : undefined;
    },
  });
}
