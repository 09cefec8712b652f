// Whatever the format, options, API and cutting into chunks, the bytes come back. fflate, which shares no
// code with the runtime, checks the compressed form too.
import assert from "node:assert/strict";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { promisify } from "node:util";
import zlib from "node:zlib";
import * as fflate from "fflate";
import { cut, pick, random, sample } from "./fixtures/random.mjs";

const FORMATS = [
  { pack: "Gzip", unpack: ["Gunzip", "Unzip"], theirs: [fflate.gzipSync, fflate.gunzipSync] },
  { pack: "Deflate", unpack: ["Inflate", "Unzip"], theirs: [fflate.zlibSync, fflate.unzlibSync] },
  { pack: "DeflateRaw", unpack: ["InflateRaw"], theirs: [fflate.deflateSync, fflate.inflateSync] },
];

const verb = (name) => name[0].toLowerCase() + name.slice(1);
const WAYS = [
  (name, bytes, options) => zlib[`${verb(name)}Sync`](bytes, options),
  (name, bytes, options) => promisify(zlib[verb(name)])(bytes, options),
  (name, bytes, options) => buffer(Readable.from(cut(bytes, random(9))).pipe(new zlib[name](options))),
];

// The larger sizes lie around those at which work is divided into steps.
const SIZES = [0, 1, 100, 3000, 70_000, 2 ** 18 - 1, 2 ** 18, 2 ** 18 + 1, 2 ** 20, 2 ** 20 + 1];
const corpus = sample(SIZES.at(-1));

for (let round = 0; round < Number(process.argv[2] ?? 90); round++) {
  const { pack, unpack, theirs } = pick(FORMATS);
  const bytes = corpus.subarray(0, SIZES[round % SIZES.length]);
  const dictionary = pack !== "Gzip" && random(3) === 0 ? corpus.subarray(random(50), 50 + random(40_000)) : undefined;
  const options = {
    level: random(11) - 1,
    windowBits: 9 + random(7),
    memLevel: 1 + random(9),
    strategy: random(5),
    chunkSize: pick([undefined, 1000, 2 ** 20]),
    dictionary,
  };
  const packed = await pick(WAYS)(pack, bytes, options);
  assert.ok(bytes.equals(await pick(WAYS)(pick(unpack), packed, { dictionary })), `round ${round}`);
  if (dictionary || bytes.length > 2 ** 18) continue;
  assert.ok(bytes.equals(theirs[1](packed)), `round ${round}, read by fflate`);
  assert.ok(bytes.equals(await pick(WAYS)(pick(unpack), theirs[0](bytes))), `round ${round}, written by fflate`);
}

// Flushes and changes of level at any point leave one stream, and a flush makes all before it readable.
for (let round = 0; round < Number(process.argv[2] ?? 20); round++) {
  const bytes = corpus.subarray(0, random(200_000));
  const stream = zlib.createDeflate({ level: random(10) });
  const parts = [];
  stream.on("data", (part) => parts.push(part));
  let written = 0;
  for (const piece of cut(bytes, 5)) {
    stream.write(piece);
    written += piece.length;
    const kind = pick(["Z_PARTIAL_FLUSH", "Z_SYNC_FLUSH", "Z_FULL_FLUSH", undefined]);
    await new Promise((done) =>
      kind ? stream.flush(zlib.constants[kind], done) : stream.params(random(10), random(5), done),
    );
    const soFar = zlib.inflateSync(Buffer.concat(parts), { finishFlush: zlib.constants.Z_SYNC_FLUSH });
    assert.ok(soFar.equals(bytes.subarray(0, written)), `round ${round}, after ${kind}`);
  }
  await new Promise((done) => stream.end().on("end", done));
  assert.ok(zlib.inflateSync(Buffer.concat(parts)).equals(bytes));
  assert.equal(stream.bytesWritten, bytes.length);
}

console.log("ok");
