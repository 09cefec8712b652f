// Buffer's methods that copy, compare and change runs of bytes.

import { op_bytes_compare } from "ext:ops";
import { codedError, invalidArgValue, outOfRange } from "../../base/errors.ts";
import { validateString } from "../../base/validate.ts";
import { bytesOf } from "../../web/encoding/bytes.ts";
import { codecFor } from "../../web/encoding/codecs.ts";
import { RawBuffer } from "./allocate.ts";
import { offsetOr, outOfBounds, validateBytes } from "./checks.ts";

const { copyWithin, fill, set } = Uint8Array.prototype;

function view(bytes: Uint8Array, start: number, end: number): Uint8Array {
  if (start === 0 && end === bytes.length) return bytes;
  return end > start ? new Uint8Array(bytes.buffer, bytes.byteOffset + start, end - start) : new Uint8Array(0);
}

/** An index that counts from the end if it is negative. */
function relativeIndex(index: number, length: number): number {
  const whole = Math.trunc(index) || 0;
  return whole < 0 ? Math.max(length + whole, 0) : Math.min(whole, length);
}

function copyIndex(value: unknown, name: string, max = Infinity): number {
  const floored = Math.floor(value as number);
  const index = Number.isFinite(floored) ? floored : 0;
  if (index < 0 || index > max) throw outOfRange(name, max === Infinity ? ">= 0" : `>= 0 && <= ${max}`, index);
  return index;
}

/** Fills a range by writing `pattern` once and then doubling it. */
function repeat(target: Uint8Array, pattern: Uint8Array, start: number, end: number): void {
  set.call(target, view(pattern, 0, Math.min(pattern.length, end - start)), start);
  for (let done = pattern.length; start + done < end; done *= 2) {
    copyWithin.call(target, start + done, start, Math.min(start + done, end - done));
  }
}

function reverseGroups<T extends Uint8Array>(bytes: T, size: 2 | 4 | 8): T {
  const { length } = bytes;
  if (length % size !== 0) {
    throw codedError(RangeError, "ERR_INVALID_BUFFER_SIZE", `Buffer size must be a multiple of ${size * 8}-bits`);
  }
  if (length === 0) return bytes;
  const data = new DataView(bytes.buffer, bytes.byteOffset, length);
  if (size === 2) for (let i = 0; i < length; i += 2) data.setUint16(i, data.getUint16(i), true);
  else if (size === 4) for (let i = 0; i < length; i += 4) data.setInt32(i, data.getInt32(i), true);
  else for (let i = 0; i < length; i += 8) data.setBigInt64(i, data.getBigInt64(i), true);
  return bytes;
}

export const byteMethods = {
  copy(this: Uint8Array, into: Uint8Array, targetStart?: number, sourceStart?: number, sourceEnd?: number): number {
    const target = ArrayBuffer.isView(into) ? bytesOf(into) : into;
    validateBytes(this, "source");
    validateBytes(target, "target");
    const at = targetStart === undefined ? 0 : copyIndex(targetStart, "targetStart");
    const start = sourceStart === undefined ? 0 : copyIndex(sourceStart, "sourceStart", this.length);
    const end = sourceEnd === undefined ? this.length : copyIndex(sourceEnd, "sourceEnd");
    const count = Math.min(Math.min(end, this.length) - start, target.length - at);
    if (count <= 0) return 0;
    set.call(target, view(this, start, start + count), at);
    return count;
  },

  equals(this: Uint8Array, other: Uint8Array): boolean {
    validateBytes(other, "otherBuffer");
    return this.length === other.length && op_bytes_compare(this, other) === 0;
  },

  compare(
    this: Uint8Array,
    target: Uint8Array,
    targetStart?: number,
    targetEnd?: number,
    sourceStart?: number,
    sourceEnd?: number,
  ): number {
    validateBytes(target, "target");
    const theirs = view(
      target,
      offsetOr(0, targetStart, "targetStart"),
      offsetOr(target.length, targetEnd, "targetEnd", target.length),
    );
    const start = offsetOr(0, sourceStart, "sourceStart");
    return op_bytes_compare(view(this, start, offsetOr(this.length, sourceEnd, "sourceEnd", this.length)), theirs);
  },

  fill(this: Uint8Array, value: unknown, offset?: unknown, end?: unknown, encoding?: unknown): Uint8Array {
    let pattern: Uint8Array | undefined;
    if (typeof value === "string") {
      if (offset === undefined || typeof offset === "string") [encoding, offset, end] = [offset, 0, undefined];
      else if (typeof end === "string") [encoding, end] = [end, undefined];
      if (encoding !== undefined && encoding !== null) validateString(encoding, "encoding");
      const codec = codecFor(encoding || undefined);
      if (value !== "") pattern = codec.encode(value);
    } else if (ArrayBuffer.isView(value)) {
      pattern = bytesOf(value);
    }
    const from = offsetOr(0, offset, "offset");
    const to = offset === undefined ? this.length : offsetOr(this.length, end, "end", this.length);
    if (from >= to) return this;
    if (to > this.byteLength) throw outOfBounds();
    if (pattern?.length === 0) throw invalidArgValue("value", value);
    if (pattern !== undefined && pattern.length > 1) repeat(this, pattern, from, to);
    else fill.call(this, pattern?.[0] ?? (value as number), from, to);
    return this;
  },

  subarray(this: Uint8Array, start = 0, end?: number): Buffer {
    const { length } = this;
    const from = relativeIndex(start, length);
    const to = end === undefined ? length : relativeIndex(end, length);
    return new RawBuffer(this.buffer, this.byteOffset + from, Math.max(to - from, 0));
  },

  slice(this: Uint8Array, start?: number, end?: number): Uint8Array {
    return this.subarray(start, end);
  },

  swap16(this: Uint8Array): Uint8Array {
    return reverseGroups(this, 2);
  },

  swap32(this: Uint8Array): Uint8Array {
    return reverseGroups(this, 4);
  },

  swap64(this: Uint8Array): Uint8Array {
    return reverseGroups(this, 8);
  },

  toJSON(this: Uint8Array): { type: "Buffer"; data: number[] } {
    return { type: "Buffer", data: this.length > 0 ? Array.from(this) : [] };
  },
};
