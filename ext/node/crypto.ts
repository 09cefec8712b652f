// `node:crypto`: random values, hashes, HMAC, key derivation and secret keys. Every other function fails by name.

import { op_timing_safe_equal } from "ext:ops";
import { codedError, invalidArgType, lacking, outOfRange } from "../base/errors.ts";
import { validateBoolean, validateFunction, validateNumber, validateObject } from "../base/validate.ts";
import { setImmediate } from "../event_loop/immediates.ts";
import { nextTick } from "../event_loop/ticks.ts";
import { crypto as webcrypto } from "../web/crypto.ts";
import { borrowRandom, fillRandom, toUuid } from "../web/crypto/random.ts";
import { bytesOf, typedArrayKind } from "../web/encoding/bytes.ts";
import { Buffer } from "./buffer/buffer.ts";
import { getHashes } from "./crypto/algorithms.ts";
import { hash } from "./crypto/digest.ts";
import { createHash, createHmac, Hash, Hmac } from "./crypto/hash.ts";
import { hkdf, hkdfSync, pbkdf2, pbkdf2Sync, scrypt, scryptSync } from "./crypto/kdf.ts";
import { createSecretKey, generateKey, generateKeySync, KeyObject } from "./crypto/keys.ts";

type Callback<T> = (error: Error | null | undefined, result?: T) => void;

const MAX_SIZE = 2 ** 31 - 1;
const RANDOM_INT_SPAN = 2 ** 48;
/** An asynchronous fill gives the loop a turn after this many bytes, which take well under a millisecond. */
const SLICE = 128 * 1024;

/** The bytes to fill, given an offset and a size in elements. */
function selectBytes(target: any, offset: unknown = 0, size?: unknown): Uint8Array {
  const bytes = bytesOf(target);
  if (bytes === undefined) throw invalidArgType("buf", ["ArrayBuffer", "ArrayBufferView"], target);
  const toBytes = (count: unknown, name: string, max: number) => {
    validateNumber(count, name);
    const scaled = count * (typedArrayKind(target) ? target.BYTES_PER_ELEMENT : 1);
    validateNumber(scaled, name, 0, max);
    return Math.trunc(scaled);
  };
  const start = toBytes(offset, "offset", Math.min(bytes.length, MAX_SIZE));
  const end = size === undefined ? bytes.length : start + toBytes(size, "size", MAX_SIZE);
  if (end > bytes.length) throw outOfRange("size + offset", `<= ${bytes.length}`, end);
  return end > start ? bytes.subarray(start, end) : new Uint8Array(0);
}

/** Fills on this thread, so that nothing writes to a buffer that has been transferred or shrunk meanwhile. */
function fillLater<T>(bytes: Uint8Array, result: T, callback: Callback<T>, from = 0): void {
  setImmediate(() => {
    try {
      if (from < bytes.length) fillRandom(bytes.subarray(from, from + SLICE));
    } catch (error) {
      return callback(error as Error);
    }
    if (from + SLICE < bytes.length) fillLater(bytes, result, callback, from + SLICE);
    else callback(null, result);
  });
}

function randomFillSync<T>(target: T, offset?: number, size?: number): T {
  fillRandom(selectBytes(target, offset, size));
  return target;
}

function randomFill<T>(target: T, offset?: unknown, size?: unknown, callback?: unknown): void {
  if (typeof offset === "function") [callback, offset, size] = [offset, 0, undefined];
  else if (typeof size === "function") [callback, size] = [size, undefined];
  const bytes = selectBytes(target, offset, size);
  validateFunction(callback, "callback");
  fillLater(bytes, target, callback);
}

function randomBytes(size: number, callback?: Callback<Buffer>): Buffer | undefined {
  validateNumber(size, "size", 0, MAX_SIZE);
  const bytes = Buffer.alloc(size);
  if (callback === undefined) return randomFillSync(bytes);
  randomFill(bytes, callback);
  return undefined;
}

function randomInt(min: number, max?: unknown, callback?: unknown): number | undefined {
  const onlyMax = max === undefined || typeof max === "function";
  if (onlyMax) [min, max, callback] = [0, min, max];
  if (callback !== undefined) validateFunction(callback, "callback");
  if (!Number.isSafeInteger(min)) throw invalidArgType("min", "a safe integer", min);
  if (typeof max !== "number" || !Number.isSafeInteger(max)) throw invalidArgType("max", "a safe integer", max);
  if (max <= min) throw outOfRange("max", `greater than the value of "min" (${min})`, max);
  const range = max - min;
  if (range >= RANDOM_INT_SPAN) throw outOfRange(onlyMax ? "max" : "max - min", `<= ${RANDOM_INT_SPAN - 1}`, range);
  // Draws past the last whole multiple of the range would favour the low results.
  const limit = RANDOM_INT_SPAN - (RANDOM_INT_SPAN % range);
  let draw;
  do draw = borrowRandom(6).reduce((sum, byte) => sum * 256 + byte, 0);
  while (draw >= limit);
  const result = min + (draw % range);
  if (callback === undefined) return result;
  nextTick(callback as Callback<number>, undefined, result);
  return undefined;
}

function uuidBytes(options: { disableEntropyCache?: boolean } = {}): Uint8Array {
  validateObject(options, "options");
  const { disableEntropyCache = false } = options;
  validateBoolean(disableEntropyCache, "options.disableEntropyCache");
  return disableEntropyCache ? randomFillSync(new Uint8Array(16)) : borrowRandom(16);
}

function randomUUIDv7(options?: object): string {
  const bytes = uuidBytes(options);
  Buffer.prototype.writeUIntBE.call(bytes, Date.now(), 0, 6);
  return toUuid(bytes, 7);
}

function timingSafeEqual(a: unknown, b: unknown): boolean {
  const [left, right] = [a, b].map((source, index) => {
    const bytes = bytesOf(source);
    if (bytes !== undefined) return bytes;
    throw invalidArgType(`buf${index + 1}`, ["ArrayBuffer", "Buffer", "TypedArray", "DataView"], source);
  });
  if (left.length !== right.length) {
    throw codedError(RangeError, "ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH", "Input buffers must have the same byte length");
  }
  return op_timing_safe_equal(left, right);
}

const MISSING = `argon2 argon2Sync checkPrime checkPrimeSync createCipheriv createDecipheriv createDiffieHellman
  createDiffieHellmanGroup createECDH createMac createPrivateKey createPublicKey createSign createVerify decapsulate
  diffieHellman encapsulate generateKeyPair generateKeyPairSync generatePrime generatePrimeSync getCipherInfo
  getCiphers getCurves getDiffieHellman getMacs parsePKCS12 privateDecrypt privateEncrypt publicDecrypt
  publicEncrypt secureHeapUsed setEngine setFips sign verify Certificate Cipheriv Decipheriv DiffieHellman
  DiffieHellmanGroup ECDH Sign Verify X509Certificate`.split(/\s+/);

export default {
  ...lacking("crypto", ...MISSING),
  createHash,
  createHmac,
  createSecretKey,
  generateKey,
  generateKeySync,
  getFips: () => 0,
  getHashes,
  hash,
  hkdf,
  hkdfSync,
  pbkdf2,
  pbkdf2Sync,
  scrypt,
  scryptSync,
  Hash,
  Hmac,
  KeyObject,
  constants: {},
  getRandomValues: <T extends ArrayBufferView>(array: T): T => webcrypto.getRandomValues(array),
  pseudoRandomBytes: randomBytes,
  randomBytes,
  randomFill,
  randomFillSync,
  randomInt,
  randomUUID: (options?: object): string => toUuid(uuidBytes(options), 4),
  randomUUIDv7,
  subtle: webcrypto.subtle,
  timingSafeEqual,
  webcrypto,
};
