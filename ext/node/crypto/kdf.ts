// PBKDF2, scrypt and HKDF, as `node:crypto` takes their arguments.

import type { ScryptOptions } from "node:crypto";
import { codedError, outOfRange } from "../../base/errors.ts";
import { validateFunction, validateInteger, validateString } from "../../base/validate.ts";
import { RawBuffer } from "../buffer/allocate.ts";
import { keyedAlgorithm } from "./algorithms.ts";
import { type Derivation, deriveLater, deriveNow } from "./derive.ts";
import { bytesFrom, secretOf } from "./keys.ts";

const INT32_MAX = 2 ** 31 - 1;
const MAX_INFO = 1024;

function planPbkdf2(password: unknown, salt: unknown, rounds: unknown, length: unknown, digest: unknown): Derivation {
  validateString(digest, "digest");
  const inputs = [bytesFrom(password, "password"), bytesFrom(salt, "salt")] as const;
  validateInteger(rounds, "iterations", 1, INT32_MAX);
  validateInteger(length, "keylen", 0, INT32_MAX);
  return ["pbkdf2", length, ...inputs, keyedAlgorithm(digest).id, rounds];
}

function planHkdf(digest: unknown, key: unknown, salt: unknown, info: unknown, length: unknown): Derivation {
  validateString(digest, "digest");
  const inputs = [secretOf(key, "ikm"), bytesFrom(salt, "salt")] as const;
  const context = bytesFrom(info, "info");
  validateInteger(length, "length", 0);
  if (context.length > MAX_INFO) throw outOfRange("info", `no more than ${MAX_INFO} bytes`, context.length);
  const { id, size } = keyedAlgorithm(digest);
  if (length > 255 * size) throw codedError(RangeError, "ERR_CRYPTO_INVALID_KEYLEN", "Invalid key length");
  return ["hkdf", length, ...inputs, id, context];
}

/** An option with two names, for which 0 also means the default. */
function parameter(options: ScryptOptions, short: keyof ScryptOptions, long: keyof ScryptOptions, fallback: number) {
  const [first, second] = [options[short], options[long]];
  if (first !== undefined && second !== undefined) {
    const message = `Option "${short}" cannot be used in combination with option "${long}"`;
    throw codedError(TypeError, "ERR_INCOMPATIBLE_OPTION_PAIR", message);
  }
  const [name, value = 0] = first === undefined ? [long, second] : [short, first];
  validateInteger(value, name, 0, 2 ** 32 - 1);
  return value || fallback;
}

const invalidScrypt = (why: string) =>
  codedError(RangeError, "ERR_CRYPTO_INVALID_SCRYPT_PARAMS", `Invalid scrypt params: ${why}`);

function planScrypt(password: unknown, salt: unknown, length: unknown, given?: ScryptOptions): Derivation {
  const inputs = [bytesFrom(password, "password"), bytesFrom(salt, "salt")] as const;
  validateInteger(length, "keylen", 0, INT32_MAX);
  const options = given ?? {};
  const N = parameter(options, "N", "cost", 16384);
  const r = parameter(options, "r", "blockSize", 8);
  const p = parameter(options, "p", "parallelization", 1);
  const { maxmem = 0 } = options;
  validateInteger(maxmem, "maxmem", 0);
  const logN = 31 - Math.clz32(N);
  if (N < 2 || N !== 2 ** logN) throw invalidScrypt("N must be a power of two, greater than 1");
  // The first two bounds are RFC 7914's.
  if (logN >= 16 * r) throw invalidScrypt("memory limit exceeded, as N must be below 2 ** (16 * r)");
  if (p * r >= 2 ** 30) throw invalidScrypt("memory limit exceeded, as p * r must be below 2 ** 30");
  const needed = 128 * r * (N + p + 2);
  if (needed > (maxmem || 32 << 20)) throw invalidScrypt(`memory limit exceeded, as they need a maxmem of ${needed}`);
  return ["scrypt", length, ...inputs, logN, r, p];
}

const asBuffer = (bits: ArrayBuffer): Buffer => new RawBuffer(bits);

function later(derivation: Derivation, callback: unknown, present: (bits: ArrayBuffer) => unknown): void {
  validateFunction(callback, "callback");
  deriveLater(derivation, (error, bits) => (error ? callback(error) : callback(null, present(bits!))));
}

export const pbkdf2Sync = (...args: Parameters<typeof planPbkdf2>) => asBuffer(deriveNow(planPbkdf2(...args)));
export const scryptSync = (...args: Parameters<typeof planScrypt>) => asBuffer(deriveNow(planScrypt(...args)));
export const hkdfSync = (...args: Parameters<typeof planHkdf>) => deriveNow(planHkdf(...args));

export function pbkdf2(
  password: unknown,
  salt: unknown,
  rounds: unknown,
  length: unknown,
  digest: unknown,
  done: unknown,
) {
  later(planPbkdf2(password, salt, rounds, length, typeof digest === "function" ? undefined : digest), done, asBuffer);
}

export function scrypt(password: unknown, salt: unknown, length: unknown, options?: ScryptOptions, done?: unknown) {
  if (done === undefined) [options, done] = [undefined, options];
  later(planScrypt(password, salt, length, options), done, asBuffer);
}

export function hkdf(digest: unknown, key: unknown, salt: unknown, info: unknown, length: unknown, done: unknown) {
  later(planHkdf(digest, key, salt, info, length), done, (bits) => bits);
}
