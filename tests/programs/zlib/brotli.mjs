// Brotli's bytes come back whatever its parameters and flushes, and bad data is an error with a code.
import assert from "node:assert/strict";
import { promisify } from "node:util";
import zlib from "node:zlib";
import { cut, pick, random, sample } from "./fixtures/random.mjs";

const { BROTLI_PARAM_QUALITY, BROTLI_PARAM_LGWIN, BROTLI_PARAM_MODE, BROTLI_OPERATION_FLUSH } = zlib.constants;
const corpus = sample(1_200_000);

for (let round = 0; round < Number(process.argv[2] ?? 36); round++) {
  const quality = round % 12;
  const params = {
    [BROTLI_PARAM_QUALITY]: quality,
    [BROTLI_PARAM_LGWIN]: 10 + random(13),
    [BROTLI_PARAM_MODE]: random(3),
  };
  const bytes = corpus.subarray(0, random(pick([10, 5000, quality > 6 ? 20_000 : corpus.length])));
  const stream = zlib.createBrotliCompress({ params });
  const parts = [];
  stream.on("data", (part) => parts.push(part));
  let written = 0;
  for (const piece of cut(bytes, random(4))) {
    stream.write(piece);
    written += piece.length;
    if (random(2)) continue;
    await new Promise((done) => stream.flush(done));
    const soFar = await promisify(zlib.brotliDecompress)(Buffer.concat(parts), { finishFlush: BROTLI_OPERATION_FLUSH });
    assert.ok(soFar.equals(bytes.subarray(0, written)), `round ${round}, after a flush`);
  }
  await new Promise((done) => stream.end().on("end", done));
  const packed = Buffer.concat(parts);
  const reader = zlib.createBrotliDecompress();
  for (const piece of cut(packed, random(4))) reader.write(piece);
  assert.ok(Buffer.concat(await reader.end().toArray()).equals(bytes), `round ${round}`);
  assert.ok(zlib.brotliDecompressSync(zlib.brotliCompressSync(bytes, { params })).equals(bytes), `round ${round}`);
  assert.throws(() => zlib.brotliDecompressSync(packed.subarray(0, -1)), { code: "Z_BUF_ERROR" });

  // The format has no checksum, so damage need not show.
  packed[random(packed.length)] ^= 1 + random(255);
  await promisify(zlib.brotliDecompress)(packed).catch((error) => assert.match(error.code, /^(ERR__ERROR_|Z_BUF_)/));
}

assert.throws(() => zlib.brotliDecompressSync("garbage here"), { code: "ERR__ERROR_FORMAT_PADDING_1", errno: -14 });
const zeros = zlib.brotliCompressSync(Buffer.alloc(3e6), { params: { [BROTLI_PARAM_QUALITY]: 2 } });
assert.throws(() => zlib.brotliDecompressSync(zeros, { maxOutputLength: 1e6 }), { code: "ERR_BUFFER_TOO_LARGE" });

console.log("ok");
