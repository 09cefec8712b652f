// However a text is cut into chunks, and whatever ends its lines, the events and the iterator give the same lines.

import assert from "node:assert/strict";
import { once } from "node:events";
import { open } from "node:fs/promises";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { PassThrough, Readable } from "node:stream";

let seed = 1;
const below = (limit) => (seed = (seed * 48271) % 0x7fffffff) % limit;
const WORDS = ["", "a", "é", "丁", "🐕", " \t", "word"];
const ENDINGS = ["\n", "\r\n", "\r", "\u2028", "\u2029"];

function chunked(bytes) {
  const chunks = [];
  for (let at = 0; at < bytes.length; at += chunks.at(-1).length) chunks.push(bytes.subarray(at, at + 1 + below(9)));
  return createInterface({ input: Readable.from(chunks), crlfDelay: Infinity });
}

for (let round = 0; round < 200; round++) {
  const lines = Array.from({ length: below(12) }, () => WORDS[below(WORDS.length)] + WORDS[below(WORDS.length)]);
  const ending = ENDINGS[below(ENDINGS.length)];
  const bytes = Buffer.from(lines.join(ending) + (lines.at(-1) === "" || (lines.length && below(2)) ? ending : ""));
  assert.deepEqual(await Array.fromAsync(chunked(bytes)), lines);
  const emitted = [];
  await once(
    chunked(bytes).on("line", (line) => emitted.push(line)),
    "close",
  );
  assert.deepEqual(emitted, lines);
}

// Rescanning the line at each chunk would read 160 GB.
const long = Readable.from(Array(40_000).fill("x".repeat(200)));
assert.deepEqual(
  (await Array.fromAsync(createInterface(long))).map((line) => line.length),
  [8e6],
);

// A slow reader holds the input back.
let produced = 0;
const endless = new Readable({
  read: () => setImmediate(() => endless.push("line\n".repeat((produced += 2000) && 2000))),
});
const iterator = createInterface(endless)[Symbol.asyncIterator]();
await iterator.next();
for (let i = 0; i < 100; i++) await new Promise(setImmediate);
assert.ok(produced < 30_000, `${produced} lines were read ahead`);
endless.destroy();

const failing = new PassThrough();
setImmediate(() => failing.destroy(new Error("unreadable")));
await assert.rejects(Array.fromAsync(createInterface(failing)), /unreadable/);

const handle = await open(import.meta.filename);
assert.deepEqual(
  await Array.fromAsync(handle.readLines()),
  readFileSync(import.meta.filename, "utf8")
    .trimEnd()
    .split("\n"),
);

console.log("ok");
