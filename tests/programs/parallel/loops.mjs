import assert from "node:assert/strict";
import { forRange, reduce } from "weft:parallel";
import { pool } from "weft:pool";

for (const length of [0, 1, 7, 100_003]) {
  const visits = new Int32Array(new SharedArrayBuffer(4 * (length + 1)));
  await forRange(
    length,
    (start, end, counts) => {
      for (let i = start; i < end; i++) Atomics.add(counts, i, 1);
    },
    [visits],
  );
  assert.deepEqual([...visits], [...Array(length).fill(1), 0]);

  const ranges = await reduce(
    length,
    (start, end) => [[start, end]],
    (left, right) => [...left, ...right],
  );
  assert.equal(ranges.length, Math.max(1, Math.min(length, 256)));
  assert.deepEqual([...ranges.map(([start]) => start), length], [0, ...ranges.map(([, end]) => end)]);
}

assert.equal(
  await pool.run(() =>
    reduce(
      1000,
      async (start, end) => end - start,
      (a, b) => a + b,
    ),
  ),
  1000,
);
await assert.rejects(
  forRange(2 ** 50, (start) => assert.ok(start < 5, "too far")),
  { message: "too far" },
);
await assert.rejects(
  forRange(-1, () => {}),
  { name: "RangeError", message: /"length"/ },
);
await assert.rejects(
  reduce(1, () => {}),
  { name: "TypeError", message: /"combine"/ },
);
console.log("ok");
