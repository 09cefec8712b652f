// Every `js` or `ts` block of README.md and docs/*.md runs as it stands.
//
// - Comments after `console.log(…);` state a sample's output, a line each. One that has any must print just that.
// - A block that starts with `// name.mjs` is that file. If another block names "./name.mjs", only that one is run.
import assert from "node:assert/strict";
import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, runSamples } from "./fixtures/samples.mjs";

let programs = 0;
for (const page of globSync(["README.md", "docs/*.md"], { cwd: ROOT })) {
  try {
    programs += runSamples(readFileSync(join(ROOT, page), "utf8"));
  } catch (cause) {
    throw new Error(`A sample of ${page} failed`, { cause });
  }
}
assert.ok(programs > 0, "no sample was found");
console.log("ok");
