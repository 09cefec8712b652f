// A warm worker that fills its heap in a microtask, with more such tasks queued, must not get to use its room to unwind.
import assert from "node:assert/strict";
import { Pool } from "weft:pool";

function hoard() {
  for (const kept = []; ;) kept.push(new Array(10_000).fill(0.5));
}
async function hoardLater() {
  await Promise.resolve();
  hoard();
}

for (let round = 0; round < 60; round++) {
  await using pool = new Pool({ size: 1, resourceLimits: { maxOldGenerationSizeMb: 24, maxYoungGenerationSizeMb: 2 } });
  const warming = [
    pool.run(() => 1, [], { timeout: 1e6 }),
    ...Array.from({ length: 20_000 }, () => pool.run(async () => 1)),
  ];
  const hoarding = [hoardLater, hoardLater, hoard].map((fn) =>
    assert.rejects(pool.run(fn), { code: "ERR_WORKER_OUT_OF_MEMORY" }),
  );
  await Promise.all([...warming, ...hoarding]);
}
assert.ok(process.resourceUsage().maxRSS < 2 ** 20);
console.log("ok");
