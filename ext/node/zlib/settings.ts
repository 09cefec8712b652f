// The formats, and the options that a program gives for them.

import type { ZlibOptions } from "node:zlib";
import { invalidArgType, outOfRange } from "../../base/errors.ts";
import { validateBoolean, validateNumber } from "../../base/validate.ts";
import { bytesOf } from "../../web/encoding/bytes.ts";
import { MAX_LENGTH } from "../buffer/checks.ts";
import { constants as z } from "./constants.ts";

export type Options = ZlibOptions & { rejectGarbageAfterEnd?: boolean };

export interface Mode {
  compress: boolean;
  /** "any" is zlib or gzip, whichever the data turns out to have. */
  header: "none" | "zlib" | "gzip" | "any";
}

export type Settings = ReturnType<typeof readSettings>;

/** `value`, checked, or `fallback` if it is absent or NaN. */
export function numberOr(fallback: number, value: unknown, name: string, min: number, max = Infinity): number {
  if (value === undefined || Number.isNaN(value)) return fallback;
  validateNumber(value, name);
  if (!Number.isFinite(value)) throw outOfRange(name, "a finite number", value);
  if (value < min || value > max) throw outOfRange(name, `>= ${min}${max < Infinity ? ` and <= ${max}` : ""}`, value);
  return Math.trunc(value);
}

export const readFlush = (fallback: number, value: unknown, name: string) =>
  numberOr(fallback, value, name, z.Z_NO_FLUSH, z.Z_BLOCK);

export const readLevel = (fallback: number, value: unknown, name: string) =>
  numberOr(fallback, value, name, z.Z_MIN_LEVEL, z.Z_MAX_LEVEL);

export const readStrategy = (fallback: number, value: unknown, name: string) =>
  numberOr(fallback, value, name, z.Z_DEFAULT_STRATEGY, z.Z_FIXED);

/** In zlib's form, which also names the header. */
function readWindowBits({ compress, header }: Mode, value: unknown): number {
  // The largest window reads whatever a header can ask for.
  if (!compress && header !== "none" && (value === 0 || value === null)) value = undefined;
  const min = z.Z_MIN_WINDOWBITS + Number(compress && header === "gzip");
  const bits = numberOr(z.Z_DEFAULT_WINDOWBITS, value, "options.windowBits", min, z.Z_MAX_WINDOWBITS);
  // zlib compresses with nine bits when it is asked for eight, and only a header can say so.
  if (header === "none") return -Math.max(bits, z.Z_MIN_WINDOWBITS + 1);
  return bits + { zlib: 0, gzip: 16, any: 32 }[header];
}

function readDictionary(value: unknown): Uint8Array | undefined {
  if (value === undefined) return undefined;
  const bytes = bytesOf(value);
  if (bytes !== undefined) return new Uint8Array(bytes);
  throw invalidArgType("options.dictionary", ["Buffer", "TypedArray", "DataView", "ArrayBuffer"], value);
}

export function readSettings(mode: Mode, given?: Options | null) {
  const options = given ?? {};
  const { rejectGarbageAfterEnd = false } = options;
  validateBoolean(rejectGarbageAfterEnd, "options.rejectGarbageAfterEnd");
  return {
    compress: mode.compress,
    windowBits: readWindowBits(mode, options.windowBits),
    level: readLevel(z.Z_DEFAULT_LEVEL, options.level, "options.level"),
    memLevel: numberOr(z.Z_DEFAULT_MEMLEVEL, options.memLevel, "options.memLevel", z.Z_MIN_MEMLEVEL, z.Z_MAX_MEMLEVEL),
    strategy: readStrategy(z.Z_DEFAULT_STRATEGY, options.strategy, "options.strategy"),
    dictionary: readDictionary(options.dictionary),
    chunkSize: numberOr(z.Z_DEFAULT_CHUNK, options.chunkSize, "options.chunkSize", z.Z_MIN_CHUNK),
    flush: readFlush(z.Z_NO_FLUSH, options.flush, "options.flush"),
    finishFlush: readFlush(z.Z_FINISH, options.finishFlush, "options.finishFlush"),
    maxOutputLength: numberOr(MAX_LENGTH, options.maxOutputLength, "options.maxOutputLength", 1, MAX_LENGTH),
    rejectGarbageAfterEnd,
    manyMembers: !rejectGarbageAfterEnd && (mode.header === "gzip" || mode.header === "any"),
  };
}
