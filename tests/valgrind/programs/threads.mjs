// Ending threads in the midst of their work, interrupting a task, and the parallel kernels.
import assert from "node:assert/strict";
import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { scan, sort, sum } from "weft:parallel";
import { Pool } from "weft:pool";

const endless = [
  `for (;;) structuredClone({ text: "x".repeat(10_000), bytes: new Uint8Array(3000) })`,
  `Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)`,
  `for (;;) require("node:zlib").gzip(Buffer.alloc(100_000), () => {})`,
];
for (const code of endless) {
  const worker = new Worker(`require("node:worker_threads").parentPort.postMessage(0); ${code}`, { eval: true });
  await once(worker, "message");
  assert.equal(await worker.terminate(), 1);
}

/** Spins in a microtask, with others queued behind it that the interruption must set aside and put back. */
async function spinAmongMicrotasks(ran) {
  await undefined;
  for (let i = 0; i < 20; i++) queueMicrotask(() => ran[1]++);
  for (;;) Atomics.store(ran, 0, 1);
}
await using pool = new Pool({ size: 1 });
const [ran, controller] = [new Int32Array(new SharedArrayBuffer(8)), new AbortController()];
const spinning = pool.run(spinAmongMicrotasks, [ran], { signal: controller.signal });
while (Atomics.load(ran, 0) === 0) await Atomics.waitAsync(ran, 0, 0, 50).value;
controller.abort();
await assert.rejects(spinning, { name: "AbortError" });
assert.equal(await pool.run((ran) => (gc(), ran[1]), [ran]), 20);

for (const Type of [Uint8Array, Int16Array, Float32Array, Float64Array]) {
  const numbers = Type.from({ length: 40_001 }, (_, index) => index % 3);
  assert.equal(sum(numbers), 40_000);
  assert.deepEqual(sort(numbers.slice()), numbers.toSorted());
  assert.equal(scan(numbers.subarray(39_990)).at(-1), 10);
}
console.log("ok");
