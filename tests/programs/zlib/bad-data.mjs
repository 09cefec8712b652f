// Corrupt, cut, padded and oversized data gives the right bytes or an error with a code, in every API.
import assert from "node:assert/strict";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { promisify } from "node:util";
import zlib from "node:zlib";
import { cut, random, sample } from "./fixtures/random.mjs";

const abc = zlib.gzipSync("abc");
const followedBy = (...rest) => Buffer.concat([abc, ...rest.map((part) => Buffer.from(part))]);

for (const gunzip of [
  async (bytes, options) => zlib.gunzipSync(bytes, options),
  promisify(zlib.gunzip),
  (bytes, options) => buffer(Readable.from(cut(bytes, 3)).pipe(zlib.createGunzip(options))),
]) {
  assert.equal(`${await gunzip(followedBy(abc, zlib.gzipSync(""), abc))}`, "abcabcabc");
  assert.equal(`${await gunzip(followedBy([0, 0, 0, 0]))}`, "abc");
  await assert.rejects(gunzip(followedBy("garbage")), { code: "Z_DATA_ERROR", message: "incorrect header check" });
  await assert.rejects(gunzip(abc.subarray(0, -1)), { code: "Z_BUF_ERROR", errno: -5 });
  await assert.rejects(gunzip(Buffer.alloc(0)), { message: "unexpected end of file" });
  assert.equal(`${await gunzip(abc.subarray(0, -8), { finishFlush: zlib.constants.Z_SYNC_FLUSH })}`, "abc");

  const bytes = sample(6000);
  const packed = zlib.gzipSync(bytes);
  for (let round = 0; round < Number(process.argv[2] ?? 150); round++) {
    const damaged = Buffer.from(packed);
    damaged[random(damaged.length)] ^= 1 + random(255);
    // Some bytes of the header mean nothing.
    await gunzip(damaged).then(
      (result) => assert.ok(result.equals(bytes)),
      (error) => assert.match(error.code, /^Z_(DATA|BUF)_ERROR$/),
    );
  }
}

const zeros = zlib.gzipSync(Buffer.alloc(3_000_000));
const tooLarge = { name: "RangeError", code: "ERR_BUFFER_TOO_LARGE" };
assert.equal(zlib.gunzipSync(zeros, { maxOutputLength: 3_000_000 }).length, 3_000_000);
assert.throws(() => zlib.gunzipSync(zeros, { maxOutputLength: 2_999_999 }), tooLarge);
await assert.rejects(promisify(zlib.gunzip)(zeros, { maxOutputLength: 2_999_999 }), tooLarge);

const withDictionary = zlib.deflateSync("abc", { dictionary: Buffer.from("abc") });
assert.throws(() => zlib.inflateSync(withDictionary), { code: "Z_NEED_DICT", message: "Missing dictionary" });
assert.throws(() => zlib.inflateSync(withDictionary, { dictionary: Buffer.from("x") }), { message: "Bad dictionary" });

const { engine } = zlib.inflateSync(Buffer.concat([zlib.deflateSync("abc"), abc]), { info: true });
assert.equal(engine.bytesWritten, zlib.deflateSync("abc").length);

assert.throws(() => zlib.gzipSync(1), { code: "ERR_INVALID_ARG_TYPE" });
assert.throws(() => zlib.createGzip({ level: 10 }), { code: "ERR_OUT_OF_RANGE" });

// The check value of CRC-32, whole and in two parts.
assert.equal(zlib.crc32("123456789"), 0xcbf43926);
assert.equal(zlib.crc32(Buffer.from("6789"), zlib.crc32("12345")), 0xcbf43926);

if (process.versions.weft) {
  assert.throws(() => zlib.createZstdCompress(), { message: "zlib.createZstdCompress is not supported by Weft" });

  // An input that vanishes part of the way through must not pass for a shorter one.
  const input = new Uint8Array(3_000_000);
  const packing = promisify(zlib.gzip)(input);
  input.buffer.transfer();
  await assert.rejects(packing, { code: "ERR_INVALID_STATE" });
}

console.log("ok");
