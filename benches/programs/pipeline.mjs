// pipeline.mjs: reads a gzipped log of 200,000 lines (14 MB), splits it into lines, and hashes each line.

import assert from "node:assert";
import { createHash } from "node:crypto";
import { createReadStream, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { createGunzip, gzipSync } from "node:zlib";
import { report, timePerStep } from "./lib/bench.mjs";

const LINES = 200_000;

let state = 1;
const random = (limit) => (state = (state * 48271) % 2147483647) % limit;
const pick = (...choices) => choices[random(choices.length)];

/** Writes the log, and returns the digest of its lines. */
function generate(file) {
  const lines = Array.from({ length: LINES }, (_, i) => {
    const when = `time=${1.7e9 + (i >> 5)}.${100 + random(900)}`;
    const request = `${pick("GET", "GET", "POST")} /api/${pick("users", "orders", "products")}/${random(1e5)}`;
    return `${when} 10.0.${random(256)}.${random(256)} "${request}" ${pick(200, 200, 304, 404)} ${random(5e4)} ${random(900)}ms`;
  });
  writeFileSync(file, gzipSync(`${lines.join("\n")}\n`));
  return createHash("sha256").update(lines.join("")).digest("hex");
}

async function digestOfLines(file) {
  const hash = createHash("sha256");
  const input = createReadStream(file).pipe(createGunzip());
  let count = 0;
  for await (const line of createInterface({ input, crlfDelay: Infinity })) {
    hash.update(line);
    count++;
  }
  assert.strictEqual(count, LINES);
  return hash.digest("hex");
}

const folder = mkdtempSync(join(tmpdir(), "weft-bench-"));
let time;
try {
  const file = join(folder, "access.log.gz");
  const expected = generate(file);
  time = await timePerStep(async (count) => {
    for (let i = 0; i < count; i++) assert.strictEqual(await digestOfLines(file), expected);
  });
} finally {
  rmSync(folder, { recursive: true });
}
report({ time: time / (LINES / 1000) });
