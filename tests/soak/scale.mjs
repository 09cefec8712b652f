// Memory is linear in the number of live workers, of ports and of queued tasks. Each load runs in a fresh
// process, at a tenth of its size and whole, and one item of the whole may not cost much more than one of the tenth.
//
//     weft tests/soak/scale.mjs
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { loads } from "./loads.mjs";

const COUNTS = { workers: 1000, ports: 100_000, tasks: 1_000_000 };
/** Tables grow by doubling. Quadratic growth would give 10. */
const MOST_RATIO = 2;

async function printGrowth(name, count) {
  const resident = () => (gc(), process.memoryUsage.rss());
  // What is loaded once does not count.
  await loads[name](2, () => {});
  const before = resident();
  await loads[name](count, () => console.log(`${resident() - before}`));
}

function bytesEach(name, count) {
  const start = performance.now();
  const args = ["--expose-gc", import.meta.filename, name, `${count}`];
  const bytes = Number(execFileSync(process.execPath, args, { encoding: "utf8", timeout: 300_000 }));
  const [all, each] = [(bytes / 2 ** 20).toFixed(1), Math.round(bytes / count).toLocaleString("en")];
  const seconds = ((performance.now() - start) / 1000).toFixed(1);
  console.log(`${count.toLocaleString("en").padStart(9)} ${name}: ${all} MiB, ${each} bytes each, ${seconds} s`);
  return bytes / count;
}

if (process.argv.length > 2) await printGrowth(process.argv[2], Number(process.argv[3]));
else {
  for (const [name, count] of Object.entries(COUNTS)) {
    const [tenth, whole] = [bytesEach(name, count / 10), bytesEach(name, count)];
    assert.ok(whole < MOST_RATIO * tenth, `the memory of ${name} is not linear in their number`);
  }
}
