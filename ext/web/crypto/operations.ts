// What the methods of `crypto.subtle` do: digests, HMAC, PBKDF2 and HKDF. Each reads all of its
// arguments before it returns, so the program may change them at once.

import { op_timing_safe_equal } from "ext:ops";
import { keyedAlgorithm } from "../../node/crypto/algorithms.ts";
import { type Derivation, deriveLater } from "../../node/crypto/derive.ts";
import { type CryptoKey, slotsOf, type Slots } from "./key.ts";
import * as formats from "./key_formats.ts";
import { failure, hashName, Parameters, toBytes, toCount } from "./parameters.ts";
import { fillRandom } from "./random.ts";

export { importKey } from "./key_formats.ts";

const derive = (derivation: Derivation) =>
  new Promise<ArrayBuffer>((resolve, reject) => {
    deriveLater(derivation, (error, bits) =>
      error ? reject(failure("OperationError", error.message)) : resolve(bits!),
    );
  });

function hash(name: string, key: Uint8Array | undefined, data: Uint8Array): Promise<ArrayBuffer> {
  const { id, size } = keyedAlgorithm(name);
  return derive(["digest", size, key, data, id]);
}

function mac(usage: string, algorithm: unknown, key: Slots, data: Uint8Array): Promise<ArrayBuffer> {
  if (new Parameters(algorithm, ["HMAC"]).name !== key.algorithm.name || !key.usages.includes(usage)) {
    throw failure("InvalidAccessError", `Unable to use this key to ${usage}`);
  }
  return hash(key.algorithm.hash!.name, key.secret, data);
}

export function digest(algorithm: unknown, data: unknown): Promise<ArrayBuffer> {
  const bytes = toBytes(data, "data");
  return hash(hashName(algorithm), undefined, bytes);
}

export function sign(algorithm: unknown, key: unknown, data: unknown): Promise<ArrayBuffer> {
  return mac("sign", algorithm, slotsOf(key, "key"), toBytes(data, "data"));
}

export async function verify(algorithm: unknown, key: unknown, signature: unknown, data: unknown): Promise<boolean> {
  const slots = slotsOf(key, "key");
  const claimed = toBytes(signature, "signature");
  const expected = mac("verify", algorithm, slots, toBytes(data, "data"));
  return op_timing_safe_equal(new Uint8Array(claimed), new Uint8Array(await expected));
}

export function generateKey(given: unknown, extractable: unknown, usages: unknown): CryptoKey {
  const algorithm = formats.toKeyAlgorithm(given, ["HMAC"]);
  return formats.makeKey({ algorithm, extractable: Boolean(extractable), usages: formats.toUsages(usages) }, () => {
    const secret = new Uint8Array(Math.ceil(formats.keyLength(algorithm)! / 8));
    if (secret.length === 0) throw failure("OperationError", "An HMAC key's length cannot be 0");
    fillRandom(secret);
    return secret;
  });
}

export function exportKey(format: unknown, key: unknown): object {
  return formats.exportKey(formats.toFormat(format), slotsOf(key, "key"));
}

function bitsFor(usage: string, algorithm: unknown, key: Slots, length: number | undefined): Promise<ArrayBuffer> {
  const parameters = new Parameters(algorithm, ["HKDF", "PBKDF2"]);
  const { id } = keyedAlgorithm(parameters.hash());
  const inputs = [(length ?? 0) / 8, key.secret, parameters.bytes("salt"), id] as const;
  const derivation: Derivation =
    parameters.name === "HKDF"
      ? ["hkdf", ...inputs, parameters.bytes("info")]
      : ["pbkdf2", ...inputs, parameters.count("iterations")];
  if (!key.usages.includes(usage)) throw failure("InvalidAccessError", `baseKey does not have ${usage} usage`);
  if (key.algorithm.name !== parameters.name) throw failure("InvalidAccessError", "Key algorithm mismatch");
  if (length === undefined) throw failure("OperationError", "length cannot be null");
  if (length % 8 !== 0) throw failure("OperationError", "length must be a multiple of 8");
  if (derivation[5] === 0) throw failure("OperationError", "iterations cannot be zero");
  return derive(derivation);
}

export function deriveBits(algorithm: unknown, baseKey: unknown, length: unknown): Promise<ArrayBuffer> {
  const key = slotsOf(baseKey, "baseKey");
  return bitsFor(
    "deriveBits",
    algorithm,
    key,
    length === undefined || length === null ? undefined : toCount(length, "length"),
  );
}

export async function deriveKey(how: unknown, baseKey: unknown, what: unknown, extractable: unknown, usages: unknown) {
  const key = slotsOf(baseKey, "baseKey");
  const algorithm = formats.toKeyAlgorithm(what);
  const purpose = { algorithm, extractable: Boolean(extractable), usages: formats.toUsages(usages) };
  const bits = await bitsFor("deriveKey", how, key, formats.keyLength(algorithm));
  return formats.makeKey(purpose, () => new Uint8Array(bits));
}
