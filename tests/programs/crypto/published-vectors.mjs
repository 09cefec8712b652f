// The examples in each algorithm's standard, through every API that offers it.
import assert from "node:assert/strict";
import crypto from "node:crypto";
import { promisify } from "node:util";

const hex = (bytes) => Buffer.from(bytes).toString("hex");
const bytes = (text) => Buffer.from(text, "hex");
const { subtle } = crypto;

// Of "abc": RFC 1321, the RIPEMD-160 paper, FIPS 180-4 and FIPS 202. The longer ones are cut to 32 bytes.
for (const [name, size, expected, webName] of [
  ["md5", 16, "900150983cd24fb0d6963f7d28e17f72"],
  ["ripemd160", 20, "8eb208f7e05d987a9b044a8e98c6b087f15a0bfc"],
  ["sha1", 20, "a9993e364706816aba3e25717850c26c9cd0d89d", "SHA-1"],
  ["sha224", 28, "23097d223405d8228642a477bda255b32aadbce4bda0b3f7e36c9da7"],
  ["sha256", 32, "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad", "SHA-256"],
  ["sha384", 48, "cb00753f45a35e8bb5a03d699ac65007272c32ab0eded1631a8b605a43ff5bed", "SHA-384"],
  ["sha512", 64, "ddaf35a193617abacc417349ae20413112e6fa4e89a97ea20a9eeee64b55d39a", "SHA-512"],
  ["sha512-224", 28, "4634270f707b6a54daae7530460842e20e37ed265ceee9a43e8924aa"],
  ["sha512-256", 32, "53048e2681941ef99b2e29b76b4c7dabe4c2d0c634fc6d46e0e2f13107e7af23"],
  ["sha3-224", 28, "e642824c3f8cf24ad09234ee7d3c766fc9a3a5168d0c94ad73b46fdf"],
  ["sha3-256", 32, "3a985da74fe225b2045c172d6bd390bd855f086e3e9d525b46bfe24511431532", "SHA3-256"],
  ["sha3-384", 48, "ec01498288516fc926459f58e2c6ad8df9b473cb0fc08c2596da7cf0e49be4b2", "SHA3-384"],
  ["sha3-512", 64, "b751850b1a57168a5693cd924b6b096e08f621827444f70d884f5d0240d2712e", "SHA3-512"],
]) {
  const digest = crypto.createHash(name).update("abc").digest();
  assert.deepEqual([digest.length, hex(digest.subarray(0, 32))], [size, expected], name);
  assert.equal(crypto.hash(name.toUpperCase(), Buffer.from("abc")), hex(digest));
  if (webName) assert.equal(hex(await subtle.digest(webName, Buffer.from("abc"))), hex(digest));
}

const million = Buffer.alloc(1e6, "a");
const ofMillion = "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0";
assert.equal(crypto.hash("sha256", million), ofMillion);
assert.equal(hex(await subtle.digest("SHA-256", million)), ofMillion);

assert.equal(crypto.createHash("shake128", { outputLength: 12 }).digest("hex"), "7f9c2ba4e88f827d61604550");
assert.equal(crypto.hash("shake256", "", { outputLength: 12 }), "46b9dd2b0ba88d13233b3feb");

// RFC 4231, cases 2 and 6.
for (const [key, message, expected] of [
  ["Jefe", "what do ya want for nothing?", "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843"],
  [
    Buffer.alloc(131, 0xaa),
    "Test Using Larger Than Block-Size Key - Hash Key First",
    "60e431591ee0b67f0d8a26aacbf5b77f8e0bc6213728c5140546040f0ee37f54",
  ],
]) {
  assert.equal(crypto.createHmac("sha256", key).update(message).digest("hex"), expected);
  const webKey = await subtle.importKey("raw", Buffer.from(key), { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  assert.equal(hex(await subtle.sign("HMAC", webKey, Buffer.from(message))), expected);
}

async function derives(name, args, expected) {
  assert.equal(hex(crypto[`${name}Sync`](...args)), expected);
  assert.equal(hex(await promisify(crypto[name])(...args)), expected);
}

async function derivesOnTheWeb(algorithm, secret, expected) {
  const key = await subtle.importKey("raw", Buffer.from(secret), algorithm.name, false, ["deriveBits", "deriveKey"]);
  const length = expected.length * 4;
  assert.equal(hex(await subtle.deriveBits(algorithm, key, length)), expected);
  const derived = await subtle.deriveKey(algorithm, key, { name: "HMAC", hash: "SHA-1", length }, true, ["sign"]);
  assert.equal(hex(await subtle.exportKey("raw", derived)), expected);
}

{
  // RFC 6070.
  const expected = "4b007901b765489abead49d926f721d065a429c1";
  await derives("pbkdf2", ["password", "salt", 4096, 20, "sha1"], expected);
  const algorithm = { name: "PBKDF2", hash: "SHA-1", salt: Buffer.from("salt"), iterations: 4096 };
  await derivesOnTheWeb(algorithm, "password", expected);
}

{
  // RFC 5869, case 1.
  const [key, salt, info] = ["0b".repeat(22), "000102030405060708090a0b0c", "f0f1f2f3f4f5f6f7f8f9"].map(bytes);
  const expected = "3cb25f25faacd57a90434f64d0362f2a2d2d0a90cf1a5a4c5db02d56ecc4c5bf34007208d5b887185865";
  await derives("hkdf", ["sha256", key, salt, info, 42], expected);
  await derivesOnTheWeb({ name: "HKDF", hash: "SHA-256", salt, info }, key, expected);
}

// RFC 7914, cut to 16 bytes.
await derives("scrypt", ["", "", 16, { N: 16, r: 1, p: 1 }], "77d6576238657b203b19ca42c18a0497");
await derives("scrypt", ["password", "NaCl", 16, { N: 1024, r: 8, p: 16 }], "fdbabe1c9d3472007856e7190d01e9fe");
await derives("scrypt", ["pleaseletmein", "SodiumChloride", 16], "7023bdcb3afd7348461c06cd81fd38eb");

console.log("ok");
