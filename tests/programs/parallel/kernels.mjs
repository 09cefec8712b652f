// The native kernels agree with plain JavaScript, on seeded bits, and survive a thread that interferes.
import assert from "node:assert/strict";
import { scan, sort, sum } from "weft:parallel";
import { pool } from "weft:pool";
import { random } from "../clone/fixtures/values.mjs";

const { below } = random(1);
const NUMBERS = [Int8Array, Uint8Array, Int16Array, Uint16Array, Int32Array, Uint32Array, Float32Array, Float64Array];
const same = (actual, expected, what) =>
  assert.ok(
    actual.every((value, i) => Object.is(value, expected[i])),
    what,
  );

for (const Type of [...NUMBERS, BigInt64Array, BigUint64Array]) {
  for (const length of [0, 1, 100, 70_001, 300_000]) {
    const Memory = length % 2 ? SharedArrayBuffer : ArrayBuffer;
    const bytes = new Uint8Array(new Memory((length + 1) * Type.BYTES_PER_ELEMENT));
    for (let i = 0; i < bytes.length; i++) bytes[i] = below(256);
    const array = new Type(bytes.buffer, Type.BYTES_PER_ELEMENT);
    if (Type.name.startsWith("Float") && length > 4) array.set([0, -0, NaN, -Infinity]);
    const expected = array.toSorted();
    same(sort(array), expected, `sort of ${length} in a ${Type.name}`);
    if (!NUMBERS.includes(Type)) continue;

    // Small integers add exactly, in any order.
    for (let i = 0; i < length; i++) array[i] = below(100) - 50;
    let total = 0;
    const prefixes = Type.from(array, (value) => (total += value));
    assert.equal(sum(array), total);
    same(scan(array), prefixes, `scan of ${length} in a ${Type.name}`);
  }
}
for (const values of [[5], [1, 2, 3], [NaN, 0.25, 0.25 + 2 ** -54]]) {
  const crowded = Float64Array.from({ length: 400_000 }, () => values[below(values.length)]);
  same(sort(crowded.slice()), crowded.sort(), `sort of many ${values}`);
}
for (const shape of [(i) => i, (i) => -i, (i) => Math.abs(i - 2e5), (i) => 1.01 ** (i % 5e4), (i) => i % 6349]) {
  const ordered = Float64Array.from({ length: 400_000 }, (_, i) => shape(i));
  same(sort(ordered.slice()), ordered.sort(), `sort of ${shape}`);
}

const [shared, stop] = [new Float64Array(new SharedArrayBuffer(4_000_000)), new Int32Array(new SharedArrayBuffer(8))];
const meddling = pool.run(
  (target, flags) => {
    for (Atomics.store(flags, 1, 1); !Atomics.load(flags, 0);)
      target[Math.floor(Math.random() * target.length)] = Math.random();
  },
  [shared, stop],
);
while (!Atomics.load(stop, 1)) Atomics.wait(stop, 1, 0, 1);
for (let i = 0; i < 5; i++) assert.ok(sort(shared).every((value) => value >= 0 && value < 1));
Atomics.store(stop, 0, 1);
await meddling;

assert.throws(() => sum([1, 2]), { name: "TypeError", message: /"array"/ });
assert.throws(() => scan(new BigInt64Array(1)), { name: "TypeError" });
console.log("ok");
