// Bad arguments, and derivations too large to do, are errors that name the cause.
import assert from "node:assert/strict";
import crypto from "node:crypto";
import { promisify } from "node:util";

const { subtle } = crypto;

assert.throws(() => crypto.createHash("sha0"), /Digest method not supported/);
assert.throws(() => crypto.createHash("md5").update(1), { code: "ERR_INVALID_ARG_TYPE" });
assert.throws(() => crypto.createHash("md5", { outputLength: 3 }), { code: "ERR_OSSL_EVP_NOT_XOF_OR_INVALID_LENGTH" });
assert.throws(() => crypto.createHmac("sha0", "key"), { code: "ERR_CRYPTO_INVALID_DIGEST" });
assert.throws(() => crypto.pbkdf2Sync("", "", 0, 1, "sha1"), { code: "ERR_OUT_OF_RANGE" });
assert.throws(() => crypto.hkdfSync("sha1", "", "", "", 255 * 20 + 1), { code: "ERR_CRYPTO_INVALID_KEYLEN" });

for (const options of [
  { N: 1 },
  { N: 3 },
  { N: 2 ** 16, r: 1 },
  { p: 2 ** 30, r: 1 },
  { N: 2 ** 15 },
  { N: 16, maxmem: 19455 },
]) {
  assert.throws(() => crypto.scryptSync("", "", 1, options), { code: "ERR_CRYPTO_INVALID_SCRYPT_PARAMS" });
}
assert.equal(crypto.scryptSync("", "", 1, { N: 16, maxmem: 19456 }).length, 1);

// More memory than there are addresses.
const vast = { N: 2 ** 31, r: 2 ** 13, maxmem: 2 ** 53 - 1 };
assert.throws(() => crypto.scryptSync("", "", 1, vast), { code: /ALLOC/ });
await assert.rejects(promisify(crypto.scrypt)("", "", 1, vast), { code: /ALLOC/ });

assert.throws(() => crypto.getRandomValues(new Uint8Array(65_537)), QuotaExceededError);

const salt = new Uint8Array(8);
const HMAC = { name: "HMAC", hash: "SHA-256" };
const PBKDF2 = { name: "PBKDF2", hash: "SHA-256", salt, iterations: 1 };
const HKDF = { name: "HKDF", hash: "SHA-256", salt, info: salt };
const signing = await subtle.generateKey(HMAC, false, ["sign"]);
const password = await subtle.importKey("raw", salt, "PBKDF2", false, ["deriveBits"]);
const material = await subtle.importKey("raw", salt, "HKDF", false, ["deriveBits"]);
const jwk = { kty: "oct", k: "AAAA" };

for (const [name, attempt] of [
  ["NotSupportedError", () => subtle.digest("MD5", salt)],
  ["TypeError", () => subtle.digest("SHA-1", "text")],
  ["TypeError", () => subtle.generateKey("HMAC", true, ["sign"])],
  ["SyntaxError", () => subtle.generateKey(HMAC, true, [])],
  ["SyntaxError", () => subtle.generateKey(HMAC, true, ["encrypt"])],
  ["SyntaxError", () => subtle.importKey("raw", salt, "PBKDF2", true, ["deriveBits"])],
  ["DataError", () => subtle.importKey("raw", new Uint8Array(0), HMAC, true, ["sign"])],
  ["DataError", () => subtle.importKey("jwk", { ...jwk, alg: "HS512" }, HMAC, true, ["sign"])],
  ["DataError", () => subtle.importKey("jwk", { ...jwk, ext: false }, HMAC, true, ["sign"])],
  ["DataError", () => subtle.importKey("jwk", { ...jwk, key_ops: ["verify"] }, HMAC, true, ["sign"])],
  ["InvalidAccessError", () => subtle.exportKey("raw", signing)],
  ["InvalidAccessError", () => subtle.verify("HMAC", signing, salt, salt)],
  ["InvalidAccessError", () => subtle.deriveBits(HKDF, password, 8)],
  ["InvalidAccessError", () => subtle.deriveKey(PBKDF2, password, HMAC, true, ["sign"])],
  ["OperationError", () => subtle.deriveBits(PBKDF2, password, 7)],
  ["OperationError", () => subtle.deriveBits({ ...PBKDF2, iterations: 0 }, password, 8)],
  ["OperationError", () => subtle.deriveBits(HKDF, material, (255 * 32 + 1) * 8)],
]) {
  await assert.rejects(attempt, { name }, `${attempt}`);
}

if (process.versions.weft) {
  assert.throws(() => crypto.createCipheriv(), { message: "crypto.createCipheriv is not supported by Weft" });
  await assert.rejects(subtle.encrypt(), { message: "crypto.subtle.encrypt() is not supported by Weft" });
  await assert.rejects(subtle.generateKey("Ed25519", true, ["sign"]), {
    name: "NotSupportedError",
    message: /Ed25519/,
  });
}

console.log("ok");
