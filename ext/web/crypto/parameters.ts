// Reading the arguments of `crypto.subtle`: algorithms, their parameters, and binary data.

import { op_is_shared_array_buffer } from "ext:ops";
import { codedError, invalidArgType, outOfRange } from "../../base/errors.ts";
import defer * as dom from "../dom_exception.ts";
import { bytesOf } from "../encoding/bytes.ts";

export const failure = (name: string, message: string): Error => new dom.DOMException(message, name);

export function toBytes(value: unknown, name: string): Uint8Array {
  const bytes = bytesOf(value);
  if (bytes !== undefined && !op_is_shared_array_buffer(bytes.buffer)) return bytes;
  throw invalidArgType(name, ["ArrayBuffer", "Buffer", "TypedArray", "DataView"], value);
}

/** An `[EnforceRange] unsigned long`. */
export function toCount(value: any, name: string): number {
  const count = Math.trunc(+value);
  if (count >= 0 && count < 2 ** 32) return count;
  throw codedError(TypeError, "ERR_OUT_OF_RANGE", outOfRange(name, "an unsigned long", value).message);
}

export function toEnum(value: unknown, type: string, allowed: readonly string[]): string {
  const text = `${value}`;
  if (allowed.includes(text)) return text;
  throw codedError(TypeError, "ERR_INVALID_ARG_VALUE", `'${text}' is not a valid enum value of type ${type}.`);
}

/** An algorithm as the program gave it, known to be one of `supported`. */
export class Parameters {
  /** As the standard spells it. */
  readonly name: string;
  readonly #members: Record<string, unknown>;

  constructor(given: any, supported: readonly string[]) {
    this.#members = Object(given) === given ? given : { name: `${given}` };
    const name = `${this.#required("name")}`;
    this.name = name.replace(/[a-z]+/g, (letters) => letters.toUpperCase());
    if (supported.includes(this.name)) return;
    throw failure("NotSupportedError", `Unrecognized algorithm name: Weft has ${supported.join(", ")}, not ${name}`);
  }

  #required(key: string): unknown {
    const value = this.#members[key];
    if (value === undefined) throw codedError(TypeError, "ERR_MISSING_OPTION", `algorithm.${key} is required`);
    return value;
  }

  bytes(key: string): Uint8Array {
    return new Uint8Array(toBytes(this.#required(key), `algorithm.${key}`));
  }

  count(key: string): number {
    return toCount(this.#required(key), `algorithm.${key}`);
  }

  hash(): string {
    return hashName(this.#required("hash"));
  }

  length(): number | undefined {
    const { length } = this.#members;
    return length === undefined ? undefined : toCount(length, "algorithm.length");
  }
}

/** The size of each hash function's block in bits, which is the default length of an HMAC key. */
export const BLOCK_BITS: Record<string, number> = {
  "SHA-1": 512,
  "SHA-256": 512,
  "SHA-384": 1024,
  "SHA-512": 1024,
  "SHA3-256": 1088,
  "SHA3-384": 832,
  "SHA3-512": 576,
};
const HASHES = Object.keys(BLOCK_BITS);

export const hashName = (given: unknown): string => new Parameters(given, HASHES).name;
