// flags: --expose-gc
// Neither a small string kept from a large message, nor a flood of different shapes, holds memory.
import assert from "node:assert/strict";

function growthInMiB(work) {
  const used = () => (gc(), process.memoryUsage().heapUsed + process.memoryUsage().external);
  const before = used();
  work();
  return (used() - before) / 2 ** 20;
}

const kept = [];
const rows = Array.from({ length: 10_000 }, (_, index) => `row ${index} `.padEnd(100, "."));
const strings = growthInMiB(() => {
  for (let i = 0; i < 100; i++) kept.push(structuredClone(rows)[i * 50]);
});
assert.equal(kept[2], rows[100]);
assert.ok(strings < 10, `100 short strings hold ${strings} MiB`);

// Each shape recurs, so these fill the table of shapes and then pass it by.
const shapes = growthInMiB(() => {
  for (let i = 0; i < 40_000; i++) {
    const text = `{"${String(i).padEnd(200, "k")}":${i}}`;
    assert.equal(JSON.stringify(structuredClone(JSON.parse(`[${Array(6).fill(text)}]`))[5]), text);
  }
});
assert.ok(shapes < 24, `40,000 shapes hold ${shapes} MiB`);
console.log("ok");
