// CompressionStream and DecompressionStream agree with node:zlib, and refuse what the standard refuses.
import assert from "node:assert/strict";
import { buffer } from "node:stream/consumers";
import zlib from "node:zlib";
import { cut, random, sample } from "./fixtures/random.mjs";

const through = (stream, chunks) => buffer(ReadableStream.from(chunks).pipeThrough(stream));

for (const [format, pack, unpack] of [
  ["gzip", zlib.gzipSync, zlib.gunzipSync],
  ["deflate", zlib.deflateSync, zlib.inflateSync],
  ["deflate-raw", zlib.deflateRawSync, zlib.inflateRawSync],
  ["brotli", zlib.brotliCompressSync, zlib.brotliDecompressSync],
]) {
  for (const size of [0, 10, 5000, format === "brotli" ? 30_000 : 700_000]) {
    const bytes = sample(size);
    assert.ok(unpack(await through(new CompressionStream(format), cut(bytes, random(6)))).equals(bytes));
    assert.ok((await through(new DecompressionStream(format), cut(pack(bytes), random(6)))).equals(bytes));
  }
  const packed = pack("abc");
  for (const chunks of [[], [packed.subarray(0, -1)], [packed, packed], [Buffer.concat([packed, Buffer.of(0)])], [7]]) {
    await assert.rejects(through(new DecompressionStream(format), chunks), TypeError);
  }
}

assert.throws(() => new CompressionStream("zip"), { name: "TypeError", code: "ERR_INVALID_ARG_VALUE" });

// Cancelling in the middle of a chunk ends the writable side too.
const { readable, writable } = new DecompressionStream("gzip");
const writer = writable.getWriter();
const writing = writer.write(zlib.gzipSync(Buffer.alloc(8e6)));
const reader = readable.getReader();
assert.equal((await reader.read()).value.constructor, Uint8Array);
const reason = new Error("enough");
await reader.cancel(reason);
await assert.rejects(writer.closed, reason);
await Promise.allSettled([writing]);

console.log("ok");
