// Encodings, compression, hashes, contexts and WebAssembly.
import assert from "node:assert/strict";
import { createHash, createHmac, pbkdf2Sync } from "node:crypto";
import { promisify } from "node:util";
import vm from "node:vm";
import zlib from "node:zlib";

// Each target is a block of its own, so that a write past its end is seen.
for (const [encoding, text] of [
  ["utf8", "aé".repeat(50)],
  ["utf8", "a한😀".repeat(30)],
  ["utf16le", "a한".repeat(50)],
  ["base64", "d2VmdCBh".repeat(20)],
  ["base64url", "d2V_dC-h".repeat(20)],
  ["hex", "c0ffee".repeat(30)],
]) {
  const whole = Buffer.from(text, encoding);
  assert.equal(whole.toString(encoding), text);
  for (let room = whole.length - 5; room <= whole.length; room++) {
    const target = Buffer.from(new ArrayBuffer(room));
    const written = target.write(text, encoding);
    assert.deepEqual(target.subarray(0, written), whole.subarray(0, written));
  }
}
assert.equal(new TextDecoder("euc-kr").decode(Uint8Array.of(0xc7, 0xd1)), "한");

const data = Buffer.from(Array.from({ length: 5000 }, (_, index) => index * index).join());
const dictionary = data.subarray(0, 100);
const member = await promisify(zlib.gzip)(data);
assert.deepEqual(zlib.gunzipSync(Buffer.concat([member, member])), Buffer.concat([data, data]));
assert.deepEqual(zlib.inflateSync(zlib.deflateSync(data, { dictionary }), { dictionary }), data);
assert.throws(() => zlib.gunzipSync(member.subarray(0, 99)), { code: "Z_BUF_ERROR" });
assert.throws(() => zlib.inflateSync(data), { code: "Z_DATA_ERROR" });
assert.equal(zlib.crc32(data), member.readUInt32LE(member.length - 8));
assert.deepEqual(zlib.brotliDecompressSync(zlib.brotliCompressSync(dictionary)), dictionary);

const hash = createHash("sha256").update(data);
assert.deepEqual(hash.copy().digest(), hash.digest());
assert.deepEqual(pbkdf2Sync("key", "", 1, 20, "sha1"), createHmac("sha1", "key").update("\0\0\0\x01").digest());

const sandbox = { count: 1 };
vm.runInNewContext("var doubled = count * 2; delete globalThis.count", sandbox);
assert.deepEqual(sandbox, { doubled: 2 });
assert.ok(await WebAssembly.compile(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0)));

// The collector frees these handles.
zlib.createGzip();
createHash("md5").update(data);
gc();
console.log("ok");
