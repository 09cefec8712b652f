// Buffer's methods that read and write numbers.
//
// Each method is a closure over constants, which the optimizer folds when it inlines the method.

import { invalidArgType, outOfRange } from "../../base/errors.ts";
import { validateNumber } from "../../base/validate.ts";
import { outOfBounds } from "./checks.ts";

function badIndex(name: string, value: unknown, min: number, max: number): Error {
  validateNumber(value, name);
  if (Math.floor(value) !== value) return outOfRange(name, "an integer", value);
  return max < 0 ? outOfBounds() : outOfRange(name, `>= ${min} and <= ${max}`, value);
}

function checkOffset(bytes: Uint8Array, offset: number, size: number): void {
  if (typeof offset !== "number" || bytes[offset] === undefined || bytes[offset + size - 1] === undefined) {
    throw badIndex("offset", offset, 0, bytes.length - size);
  }
}

function badValue(value: number | bigint, size: number, signed: boolean): Error {
  const bits = size * 8 - Number(signed);
  if (size <= 4) return outOfRange("value", `>= ${signed ? -(2 ** bits) : 0} and <= ${2 ** bits - 1}`, value);
  const n = size === 8 ? "n" : "";
  const limit = `2${n} ** ${bits}${n}`;
  return outOfRange("value", `>= ${signed ? `-(${limit})` : `0${n}`} and < ${limit}`, value);
}

/** Up to four bytes, as an int32. */
function load(bytes: Uint8Array, at: number, size: number, little: boolean): number {
  const step = little ? 1 : -1;
  const low = little ? at : at + size - 1;
  let word = bytes[low]!;
  if (size > 1) word |= bytes[low + step]! << 8;
  if (size > 2) word |= bytes[low + 2 * step]! << 16;
  if (size > 3) word |= bytes[low + 3 * step]! << 24;
  return word;
}

function store(bytes: Uint8Array, at: number, size: number, little: boolean, word: number): void {
  const step = little ? 1 : -1;
  const low = little ? at : at + size - 1;
  bytes[low] = word;
  if (size > 1) bytes[low + step] = word >> 8;
  if (size > 2) bytes[low + 2 * step] = word >> 16;
  if (size > 3) bytes[low + 3 * step] = word >> 24;
}

function integer(size: number, little: boolean, signed: boolean) {
  const topSize = size > 4 ? size - 4 : size;
  const spare = 32 - topSize * 8;
  const min = signed ? -(2 ** (size * 8 - 1)) : 0;
  const max = min + 2 ** (size * 8) - 1;
  // Past four bytes, there is a low word as well as a top one.
  const topAt = size > 4 && little ? 4 : 0;
  const lowAt = little ? 0 : topSize;
  return {
    read(this: Uint8Array, offset = 0): number {
      checkOffset(this, offset, size);
      const word = load(this, offset + topAt, topSize, little);
      const top = signed ? (word << spare) >> spare : word >>> 0;
      return size > 4 ? top * 2 ** 32 + (load(this, offset + lowAt, 4, little) >>> 0) : top;
    },

    write(this: Uint8Array, input: number, offset = 0): number {
      const value = +input;
      if (value < min || value > max) throw badValue(value, size, signed);
      checkOffset(this, offset, size);
      if (size > 4) store(this, offset + lowAt, 4, little, value | 0);
      store(this, offset + topAt, topSize, little, size > 4 ? Math.floor(value / 2 ** 32) | 0 : value | 0);
      return offset + size;
    },
  };
}

/** The methods that take their size as an argument. */
function anySize(little: boolean, signed: boolean) {
  const bySize = [undefined, ...[1, 2, 3, 4, 5, 6].map((size) => integer(size, little, signed))];
  const select = (offset: unknown, size: number) => {
    const methods = typeof size === "number" ? bySize[size] : undefined;
    if (methods === undefined) throw badIndex("byteLength", size, 1, 6);
    if (offset === undefined) throw invalidArgType("offset", "number", offset);
    return methods;
  };
  return {
    read(this: Uint8Array, offset: number, size: number): number {
      return select(offset, size).read.call(this, offset);
    },

    write(this: Uint8Array, value: number, offset: number, size: number): number {
      return select(offset, size).write.call(this, value, offset);
    },
  };
}

/** Floats and BigInts get their bits through this. */
const words = new Int32Array(2);

/** `cell` views `words`, whose order is that of the machine: little-endian. */
function reinterpreted<T extends number | bigint>(
  cell: { 0?: T; BYTES_PER_ELEMENT: number },
  little: boolean,
  convert: (value: T) => T,
) {
  const size = cell.BYTES_PER_ELEMENT;
  const lowAt = little ? 0 : size - 4;
  return {
    read(this: Uint8Array, offset = 0): T {
      checkOffset(this, offset, size);
      words[0] = load(this, offset + lowAt, 4, little);
      if (size === 8) words[1] = load(this, offset + 4 - lowAt, 4, little);
      return cell[0]!;
    },

    write(this: Uint8Array, input: T, offset = 0): number {
      const value = convert(input);
      checkOffset(this, offset, size);
      cell[0] = value;
      store(this, offset + lowAt, 4, little, words[0]!);
      if (size === 8) store(this, offset + 4 - lowAt, 4, little, words[1]!);
      return offset + size;
    },
  };
}

function bigInteger(little: boolean, signed: boolean) {
  const min = signed ? -(2n ** 63n) : 0n;
  const max = min + 2n ** 64n - 1n;
  return reinterpreted<bigint>(new (signed ? BigInt64Array : BigUint64Array)(words.buffer), little, (value) => {
    if (typeof value !== "bigint") throw invalidArgType("value", "bigint", value);
    if (value < min || value > max) throw badValue(value, 8, signed);
    return value;
  });
}

export const numberMethods: Record<string, unknown> = {};

function define(type: string, { read, write }: { read: unknown; write: unknown }): void {
  for (const name of [type, type.replace("UInt", "Uint")]) {
    numberMethods[`read${name}`] = read;
    numberMethods[`write${name}`] = write;
  }
}

define("Int8", integer(1, true, true));
define("UInt8", integer(1, true, false));
for (const [order, little] of Object.entries({ LE: true, BE: false })) {
  for (const [type, signed] of Object.entries({ Int: true, UInt: false })) {
    define(`${type}16${order}`, integer(2, little, signed));
    define(`${type}32${order}`, integer(4, little, signed));
    define(`${type}${order}`, anySize(little, signed));
    define(`Big${type}64${order}`, bigInteger(little, signed));
  }
  define(
    `Float${order}`,
    reinterpreted<number>(new Float32Array(words.buffer), little, (value) => +value),
  );
  define(
    `Double${order}`,
    reinterpreted<number>(new Float64Array(words.buffer), little, (value) => +value),
  );
}
