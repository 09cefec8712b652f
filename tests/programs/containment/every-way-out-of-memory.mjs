// However a worker outgrows its heap, only it ends, and its parent learns why.
import assert from "node:assert/strict";
import { eventsOf, start } from "../workers/fixtures/run.mjs";

const ways = {
  steps() {
    for (let list = null; ;) list = { list };
  },
  map() {
    for (const map = new Map(); ;) map.set(map.size, {});
  },
  array() {
    for (globalThis.kept = []; ;) kept.push(Array.from({ length: 30_000_000 }).fill(0.5));
  },
  string() {
    for (globalThis.kept = []; ;) kept.push("x".repeat(200_000_000).toUpperCase());
  },
  json() {
    for (globalThis.kept = []; ;) kept.push(JSON.parse(`[${"{},".repeat(2_000_000)}0]`));
  },
  promises() {
    const again = () => Promise.resolve().then(again).then(again);
    again();
  },
  clone() {
    for (let value = [{}]; ;) value = [structuredClone(value), value];
  },
};
for (const [name, way] of Object.entries(ways)) {
  const resourceLimits = { maxOldGenerationSizeMb: 16, maxYoungGenerationSizeMb: 2 };
  const events = await eventsOf(start(`function ${way}`, { resourceLimits }));
  assert.deepEqual(
    events.map(([event, value]) => [event, value.code ?? value]),
    [
      ["error", "ERR_WORKER_OUT_OF_MEMORY"],
      ["exit", 1],
    ],
    name,
  );
}

// Limits too small to boot in are raised, and absurd ones lowered.
for (const size of [0.001, 1e12, -1, NaN, Infinity]) {
  const resourceLimits = {
    maxOldGenerationSizeMb: size,
    maxYoungGenerationSizeMb: size,
    codeRangeSizeMb: size,
    stackSizeMb: size,
  };
  assert.deepEqual(await eventsOf(start(() => {}, { resourceLimits })), [["exit", 0]], `${size}`);
}
console.log("ok");
