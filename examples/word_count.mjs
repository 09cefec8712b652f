// Counts the words of a large file. One thread reads and the others count, joined by a bounded channel, so
// only a few pieces of the file are ever in memory.
//
//     weft examples/word_count.mjs [MEGABYTES]

import { appendFileSync, createReadStream, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pool } from "weft:pool";
import { Channel } from "weft:sync";
import { compare, size } from "./lib/compare.mjs";

/**
 * The file's text, in pieces that end between words.
 * @param {string} file
 */
async function* piecesOf(file) {
  let rest = "";
  for await (const chunk of createReadStream(file, { encoding: "utf8", highWaterMark: 1 << 18 })) {
    const text = rest + chunk;
    const end = text.lastIndexOf(" ") + 1;
    rest = text.slice(end);
    yield text.slice(0, end);
  }
  yield rest;
}

/** @param {Map<string, number>} counts @param {string} word @param {number} times */
const add = (counts, word, times) => counts.set(word, (counts.get(word) ?? 0) + times);

/**
 * `pieces` is the generator above, or a channel: both can be iterated.
 * @param {AsyncIterable<string>} pieces
 */
async function count(pieces) {
  const counts = new Map();
  for await (const piece of pieces) for (const [word] of piece.toLowerCase().matchAll(/\p{L}+/gu)) add(counts, word, 1);
  return counts;
}

/** @param {string} file */
async function countOnAllCores(file) {
  /** @type {Channel<string>} */
  const channel = new Channel(8);
  const counters = Array.from({ length: pool.stats().size }, () => pool.run(count, [channel]));
  // `send` waits while the channel is full, so reading never runs ahead of counting.
  for await (const piece of piecesOf(file)) await channel.send(piece);
  channel.close();
  const total = new Map();
  for (const counts of await Promise.all(counters)) counts.forEach((times, word) => add(total, word, times));
  return total;
}

const folder = mkdtempSync(join(tmpdir(), "word-count-"));
try {
  const file = join(folder, "text.txt");
  /** @param {number} index */
  const word = (index) => (((index * index) % 9973) + 36 ** 4).toString(36).replace(/\d/g, "e");
  const megabyte = Array.from({ length: 2 ** 20 / 6 }, (_, index) => `${word(index)} `).join("");
  for (let left = size(64); left > 0; left--) appendFileSync(file, megabyte);
  const counts = await compare(
    () => count(piecesOf(file)),
    () => countOnAllCores(file),
  );
  console.log(`${counts.size} different words`);
} finally {
  rmSync(folder, { recursive: true });
}
