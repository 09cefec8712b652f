// The formats, and the options that a program gives for them.

import type { BrotliOptions, ZlibOptions } from "node:zlib";
import { codedError, invalidArgType, notSupported, outOfRange } from "../../base/errors.ts";
import { validateBoolean, validateNumber } from "../../base/validate.ts";
import { bytesOf } from "../../web/encoding/bytes.ts";
import { MAX_LENGTH } from "../buffer/checks.ts";
import { constants as z } from "./constants.ts";

export type Options = ZlibOptions & BrotliOptions & { rejectGarbageAfterEnd?: boolean };

export interface Mode {
  compress: boolean;
  /** "any" is zlib or gzip, whichever the data turns out to have. */
  header: "none" | "zlib" | "gzip" | "any" | "brotli";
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

/** Each format numbers its kinds of flush in its own way, but for 0, which is none. */
const ZLIB_FLUSHES = { full: z.Z_FULL_FLUSH, finish: z.Z_FINISH, max: z.Z_BLOCK };
const BROTLI_FLUSHES = {
  full: z.BROTLI_OPERATION_FLUSH,
  finish: z.BROTLI_OPERATION_FINISH,
  max: z.BROTLI_OPERATION_EMIT_METADATA,
};

export function readFlush(brotli: unknown, value: unknown, name: string, fallback?: "full" | "finish"): number {
  const kinds = brotli ? BROTLI_FLUSHES : ZLIB_FLUSHES;
  const flush = numberOr(fallback ? kinds[fallback] : 0, value, name, 0, kinds.max);
  if (brotli && flush === z.BROTLI_OPERATION_EMIT_METADATA) throw notSupported("Brotli's metadata");
  return flush;
}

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
  return bits + (header === "any" ? 32 : header === "gzip" ? 16 : 0);
}

function readDictionary(value: unknown): Uint8Array | undefined {
  if (value === undefined) return undefined;
  const bytes = bytesOf(value);
  if (bytes !== undefined) return new Uint8Array(bytes);
  throw invalidArgType("options.dictionary", ["Buffer", "TypedArray", "DataView", "ArrayBuffer"], value);
}

/** The value of each parameter that is set, by its number. */
function readBrotli({ compress }: Mode, { params, dictionary }: Options): (number | undefined)[] {
  if (dictionary !== undefined) throw notSupported("A Brotli dictionary");
  const values: (number | undefined)[] = Array.from({ length: z.BROTLI_PARAM_NDIRECT + 1 });
  for (const [key, value] of Object.entries(params ?? {})) {
    if (!Object.hasOwn(values, +key) || values[+key] !== undefined) {
      throw codedError(RangeError, "ERR_BROTLI_INVALID_PARAM", `${key} is not a valid Brotli parameter`);
    }
    if (typeof value !== "number" && typeof value !== "boolean")
      throw invalidArgType("options.params[key]", "number", value);
    values[+key] = Number(value) >>> 0;
  }
  const [large, postfix, direct] = compress
    ? values.slice(z.BROTLI_PARAM_LARGE_WINDOW)
    : [values[z.BROTLI_DECODER_PARAM_LARGE_WINDOW]];
  if (large) throw notSupported("Brotli's large window");
  if (postfix || direct) throw notSupported("Setting Brotli's NPOSTFIX or NDIRECT");
  if (compress && values[z.BROTLI_PARAM_DISABLE_LITERAL_CONTEXT_MODELING]! > 1) {
    throw codedError(Error, "ERR_ZLIB_INITIALIZATION_FAILED", "Initialization failed");
  }
  // The library has further modes, and takes these as signed.
  if (values[z.BROTLI_PARAM_MODE]! > z.BROTLI_MODE_FONT) values[z.BROTLI_PARAM_MODE] = z.BROTLI_MODE_GENERIC;
  return values.map((value) => value && Math.min(value, 2 ** 31 - 1));
}

export function readSettings(mode: Mode, given?: Options | null) {
  const options = given ?? {};
  const { rejectGarbageAfterEnd = false } = options;
  validateBoolean(rejectGarbageAfterEnd, "options.rejectGarbageAfterEnd");
  const brotli = mode.header === "brotli" ? readBrotli(mode, options) : undefined;
  return {
    compress: mode.compress,
    brotli,
    windowBits: readWindowBits(mode, options.windowBits),
    level: readLevel(z.Z_DEFAULT_LEVEL, options.level, "options.level"),
    memLevel: numberOr(z.Z_DEFAULT_MEMLEVEL, options.memLevel, "options.memLevel", z.Z_MIN_MEMLEVEL, z.Z_MAX_MEMLEVEL),
    strategy: readStrategy(z.Z_DEFAULT_STRATEGY, options.strategy, "options.strategy"),
    dictionary: readDictionary(options.dictionary),
    chunkSize: numberOr(z.Z_DEFAULT_CHUNK, options.chunkSize, "options.chunkSize", z.Z_MIN_CHUNK),
    flush: readFlush(brotli, options.flush, "options.flush"),
    finishFlush: readFlush(brotli, options.finishFlush, "options.finishFlush", "finish"),
    maxOutputLength: numberOr(MAX_LENGTH, options.maxOutputLength, "options.maxOutputLength", 1, MAX_LENGTH),
    rejectGarbageAfterEnd,
    manyMembers: !rejectGarbageAfterEnd && (mode.header === "gzip" || mode.header === "any"),
  };
}
