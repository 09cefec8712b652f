// Buffer's methods that search.

import { op_bytes_find } from "ext:ops";
import { invalidArgType } from "../../base/errors.ts";
import { bytesOf, isUint8Array } from "../../web/encoding/bytes.ts";
import { codecFor, findCodec, utf16le } from "../../web/encoding/codecs.ts";

type Needle = string | number | Uint8Array;

/** Holds a short needle, to save an allocation for each search. `prefixes[n]` views its first n bytes. */
const scratch = new Uint8Array(96);
const prefixes: Uint8Array[] = [];
const prefix = (length: number): Uint8Array => (prefixes[length] ??= scratch.subarray(0, length));

function toNeedle(value: Needle, encoding: unknown): Uint8Array {
  if (typeof value === "number") {
    scratch[0] = value;
    return prefix(1);
  }
  if (typeof value === "string") {
    const codec = codecFor(encoding);
    if (value.length * 3 > scratch.length) return codec.encode(value);
    return prefix(codec.write(value, scratch, 0, scratch.length));
  }
  if (isUint8Array(value)) return value;
  throw invalidArgType("value", ["number", "string", "Buffer", "Uint8Array"], value);
}

function search(buffer: unknown, value: Needle, offset: unknown, encoding: unknown, forward: boolean): number {
  if (!ArrayBuffer.isView(buffer)) throw invalidArgType("buffer", ["Buffer", "TypedArray", "DataView"], buffer);
  if (typeof offset === "string") [encoding, offset] = [offset, undefined];
  let from = Math.trunc(offset as number);
  const wide = encoding !== undefined && typeof value !== "number" && findCodec(encoding) === utf16le;
  const haystack = bytesOf(buffer)!;
  const needle = toNeedle(value, encoding);
  const { length } = haystack;
  if (Number.isNaN(from)) from = forward ? 0 : length;
  else if (from < 0) from += length;
  if (from < 0 && !forward && needle.length > 0) return -1;
  from = Math.min(Math.max(from, 0), length);
  if (!wide || needle.length === 0) return op_bytes_find(haystack, needle, from, forward);

  // UTF-16 matches whole units only.
  if (needle.length < 2) return -1;
  const units = needle.subarray(0, needle.length - (needle.length % 2));
  let found = op_bytes_find(haystack, units, from - (from % 2), forward);
  while (found % 2 === 1) found = op_bytes_find(haystack, units, forward ? found + 1 : found - 1, forward);
  return found;
}

export const searchMethods = {
  indexOf(value: Needle, offset?: number | string, encoding?: string): number {
    return search(this, value, offset, encoding, true);
  },

  lastIndexOf(value: Needle, offset?: number | string, encoding?: string): number {
    return search(this, value, offset, encoding, false);
  },

  includes(value: Needle, offset?: number | string, encoding?: string): boolean {
    return search(this, value, offset, encoding, true) !== -1;
  },
};
