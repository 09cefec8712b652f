// Each source is shorter than the last, so what lies past its end in any reused buffer is an open bracket.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const folder = mkdtempSync(join(tmpdir(), "weft-"));
try {
  for (let length = 12_000; length > 0; length -= 37) {
    const file = join(folder, `${length}.cjs`);
    writeFileSync(file, `exports.size = ${length}; // ${"(".repeat(length)}\n`);
    assert.equal((await import(file)).size, length);
  }
} finally {
  rmSync(folder, { recursive: true });
}
console.log("ok");
