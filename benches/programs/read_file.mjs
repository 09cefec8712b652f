// Reads one file, which is in the system's cache, whole. Arguments: the style, and the file's size in bytes.

import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { createReadStream, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { args, report, timePerStep } from "./lib/bench.mjs";

const [style, size] = [args[0], Number(args[1])];
const folder = mkdtempSync(join(tmpdir(), "weft-bench-"));
const file = join(folder, "text");
const contents = Buffer.alloc(size, "The quick brown fox jumps over the lazy dog.\n");
writeFileSync(file, contents);

/** A stream keeps its chunks only for the check, which passes a list. */
const read = {
  sync: () => readFileSync(file),
  text: () => readFileSync(file, "utf8"),
  promises: () => readFile(file),
  async stream(chunks) {
    let length = 0;
    for await (const chunk of createReadStream(file)) {
      length += chunk.length;
      chunks?.push(chunk);
    }
    return chunks ? Buffer.concat(chunks) : { length };
  },
}[style];

assert.ok(contents.equals(Buffer.from(await read([]))));
const time = await timePerStep(async (count) => {
  for (let i = 0; i < count; i++) {
    const result = read();
    assert.equal((result instanceof Promise ? await result : result).length, size);
  }
});
rmSync(folder, { recursive: true });
report({ time });
