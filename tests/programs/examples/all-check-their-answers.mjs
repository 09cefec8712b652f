// Each example, at a small size, agrees with one thread and prints its speed-up.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const cwd = mkdtempSync(join(tmpdir(), "weft-examples-"));
const examples = [
  ["ray_tracer", 40, /Wrote ray_tracer\.png/],
  ["passwords", 2, /stalled for up to \d+ ms/],
  ["word_count", 1, /\n\d+ different words/],
  ["n_body", 50, /cores: \d+ ms/],
  ["queens", 8, /\n92 solutions/],
  ["wasm_threads", 1, /\n131434424 steps/],
];
try {
  for (const [name, size, expected] of examples) {
    const file = join(import.meta.dirname, `../../../examples/${name}.mjs`);
    const output = execFileSync(process.execPath, [file, `${size}`], { cwd, encoding: "utf8" });
    assert.match(output, /Speed-up: \d+\.\d\dx/, name);
    assert.match(output, expected, name);
  }
  assert.equal(readFileSync(join(cwd, "ray_tracer.png")).readUInt32BE(16), 40);
} finally {
  rmSync(cwd, { recursive: true });
}
console.log("ok");
