// The hash functions, by the names that OpenSSL gives them.

import { codedError } from "../../base/errors.ts";

export interface Algorithm {
  /** Its place in `algorithms.rs`. */
  id: number;
  /** The length of its digest, in bytes. */
  size: number;
  /** Whether it can give any other length too. No keyed construction takes such a function. */
  extendable: boolean;
}

/** In the order of `algorithms.rs`. */
const TABLE: [size: number, names: string][] = [
  [16, "md5 RSA-MD5 md5WithRSAEncryption ssl3-md5"],
  [20, "ripemd160 ripemd ripemd-160 rmd160 RSA-RIPEMD160 ripemd160WithRSA"],
  [20, "sha1 sha-1 RSA-SHA1 RSA-SHA1-2 sha1WithRSAEncryption ssl3-sha1"],
  ...[224, 256, 384, 512].map((bits): [number, string] => [
    bits / 8,
    `sha${bits} sha-${bits} sha2-${bits} RSA-SHA${bits} sha${bits}WithRSAEncryption`,
  ]),
  ...[224, 256].map((bits): [number, string] => [
    bits / 8,
    `sha512-${bits} sha-512/${bits} sha2-512/${bits} RSA-SHA512/${bits} sha512-${bits}WithRSAEncryption`,
  ]),
  ...[224, 256, 384, 512].map((bits): [number, string] => [
    bits / 8,
    `sha3-${bits} RSA-SHA3-${bits} id-rsassa-pkcs1-v1_5-with-sha3-${bits}`,
  ]),
  [16, "shake128 shake-128"],
  [32, "shake256 shake-256"],
];

const byName = new Map<string, Algorithm>();
TABLE.forEach(([size, names], id) => {
  const algorithm = { id, size, extendable: names.startsWith("shake") };
  for (const name of names.split(" ")) byName.set(name.toLowerCase(), algorithm);
});

export const findAlgorithm = (name: string): Algorithm | undefined =>
  byName.get(name) ?? byName.get(name.toLowerCase());

/** The function `name`, for HMAC or a key derivation. */
export function keyedAlgorithm(name: string): Algorithm {
  const algorithm = findAlgorithm(name);
  if (algorithm !== undefined && !algorithm.extendable) return algorithm;
  throw codedError(TypeError, "ERR_CRYPTO_INVALID_DIGEST", `Invalid digest: ${name}`);
}

export const getHashes = (): string[] => TABLE.flatMap(([, names]) => names.split(" ")).toSorted();
