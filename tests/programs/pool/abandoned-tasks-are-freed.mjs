// flags: --expose-gc
// A cancelled task that awaits what nothing can settle is dropped, whether it was collected before or after that.
import assert from "node:assert/strict";
import { Pool } from "weft:pool";

await using pool = new Pool({ size: 1 });
const hang = () => new Promise(() => {});
const collect = () => pool.run(() => (gc(), new Promise((resolve) => setTimeout(resolve, 5))));

await assert.rejects(pool.run(hang, [], { timeout: 1 }), { name: "TimeoutError" });
while (pool.stats().running > 0) await collect();

const controller = new AbortController();
const aborted = assert.rejects(pool.run(hang, [], { signal: controller.signal }), { name: "AbortError" });
for (let i = 0; i < 3; i++) await collect();
assert.equal(pool.stats().running, 1);
controller.abort();
await aborted;
while (pool.stats().running > 0) await collect();
console.log("ok");
