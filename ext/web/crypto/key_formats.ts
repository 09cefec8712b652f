// Making secret keys from raw bytes and JSON Web Keys, and turning them back into those.

import { op_is_any_array_buffer } from "ext:ops";
import { base64url } from "../encoding/codecs.ts";
import { toDictionary, toSequence } from "../webidl.ts";
import { createKey, type CryptoKey, type KeyAlgorithm, type Slots } from "./key.ts";
import { BLOCK_BITS, failure, Parameters, toBytes, toEnum } from "./parameters.ts";

const FORMATS = ["raw", "raw-secret", "raw-public", "raw-seed", "raw-private", "pkcs8", "spki", "jwk"];
const USAGES = `encrypt decrypt sign verify deriveKey deriveBits wrapKey unwrapKey encapsulateKey encapsulateBits
  decapsulateKey decapsulateBits`.split(/\s+/);

export const toFormat = (format: unknown): string => toEnum(format, "KeyFormat", FORMATS);

/** In the standard's order, and each once. */
export function toUsages(given: unknown): string[] {
  const usages = toSequence(given, "keyUsages").map((usage) => toEnum(usage, "KeyUsage", USAGES));
  return USAGES.filter((usage) => usages.includes(usage));
}

/** A key's algorithm, as a program asks for it. An HMAC key's length may be left open. */
export function toKeyAlgorithm(given: unknown, supported = ["HMAC", "HKDF", "PBKDF2"]): KeyAlgorithm {
  const parameters = new Parameters(given, supported);
  const { name } = parameters;
  if (name !== "HMAC") return { name };
  const hash = { name: parameters.hash() };
  return { name, length: parameters.length(), hash };
}

/** How many bits to generate or derive for a key, if its algorithm says. */
export const keyLength = ({ length, hash }: KeyAlgorithm): number | undefined =>
  length ?? (hash && BLOCK_BITS[hash.name]);

const isRaw = (format: string): boolean => format === "raw" || format === "raw-secret";

/** The `alg` of a JSON Web Key. None is registered for SHA-3. */
const jwkAlgorithm = ({ hash }: KeyAlgorithm) =>
  hash!.name.startsWith("SHA-") ? `HS${hash!.name.slice(4)}` : undefined;

function readJwk(given: unknown, { algorithm, extractable, usages }: Omit<Slots, "secret">): Uint8Array {
  const { alg, ext, k, key_ops, kty, use } = toDictionary(given as Record<string, unknown>, "keyData");
  const require = (holds: boolean, complaint: string) => {
    if (!holds) throw failure("DataError", complaint);
  };
  require(kty !== undefined, "Invalid keyData");
  require(kty === "oct", 'Invalid JWK "kty" Parameter');
  require(typeof k === "string", "Invalid keyData");
  require(usages.length === 0 || use === undefined || use === "sig", 'Invalid JWK "use" Parameter');
  if (key_ops !== undefined) {
    const operations = toSequence(key_ops, "keyData.key_ops");
    require(new Set(operations).size === operations.length, "Duplicate key operation");
    require(usages.every((usage) => operations.includes(usage)), "Key operations and usage mismatch");
  }
  require(ext === undefined || Boolean(ext) || !extractable, 'JWK "ext" Parameter and extractable mismatch');
  const expected = jwkAlgorithm(algorithm) ?? alg;
  require(alg === undefined || alg === expected, 'JWK "alg" does not match the requested algorithm');
  return base64url.encode(k as string);
}

/** Checks what a key is meant for, and only then asks for its bytes, which must be a copy. */
export function makeKey(purpose: Omit<Slots, "secret">, getSecret: () => Uint8Array): CryptoKey {
  const { algorithm, extractable, usages } = purpose;
  const { name } = algorithm;
  const allowed = name === "HMAC" ? ["sign", "verify"] : ["deriveKey", "deriveBits"];
  if (!usages.every((usage) => allowed.includes(usage))) {
    throw failure("SyntaxError", `Unsupported key usage for ${name} key`);
  }
  if (name !== "HMAC" && extractable) throw failure("SyntaxError", `${name} keys are not extractable`);
  const secret = getSecret();
  if (name === "HMAC") {
    const length = (algorithm.length ??= secret.length * 8);
    if (secret.length === 0) throw failure("DataError", "Zero-length key is not supported");
    if (Math.ceil(length / 8) !== secret.length) throw failure("DataError", "Invalid key length");
    // The key is only the first `length` bits.
    secret[secret.length - 1] &= 0xff << (secret.length * 8 - length);
  }
  if (usages.length === 0) throw failure("SyntaxError", "Usages cannot be empty for a secret key");
  return createKey({ ...purpose, secret });
}

export function importKey(format: unknown, data: unknown, algorithm: unknown, extractable: unknown, usages: unknown) {
  const kind = toFormat(format);
  if (kind !== "jwk") data = new Uint8Array(toBytes(data, "keyData"));
  else if (ArrayBuffer.isView(data) || op_is_any_array_buffer(data)) throw new TypeError("A JWK is not binary data");
  const purpose = { usages: toUsages(usages), algorithm: toKeyAlgorithm(algorithm), extractable: Boolean(extractable) };
  const { name } = purpose.algorithm;
  return makeKey(purpose, () => {
    if (isRaw(kind)) return data as Uint8Array;
    if (kind === "jwk" && name === "HMAC") return readJwk(data, purpose);
    throw failure("NotSupportedError", `Unable to import ${name} using ${kind} format`);
  });
}

export function exportKey(format: string, { secret, algorithm, extractable, usages }: Slots): object {
  if (algorithm.name === "HMAC" && !extractable) throw failure("InvalidAccessError", "key is not extractable");
  if (algorithm.name !== "HMAC" || !(isRaw(format) || format === "jwk")) {
    throw failure("NotSupportedError", `Unable to export ${algorithm.name} secret key using ${format} format`);
  }
  if (isRaw(format)) return secret.slice().buffer;
  const alg = jwkAlgorithm(algorithm);
  return { key_ops: [...usages], ext: true, ...(alg && { alg }), kty: "oct", k: base64url.decode(secret) };
}
