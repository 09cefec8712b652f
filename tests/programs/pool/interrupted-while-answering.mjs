// A task that is interrupted outside its function, here while its result is cloned, leaves its worker working.
import assert from "node:assert/strict";
import { Pool } from "weft:pool";

const endlessToClone = () => ({
  get value() {
    for (;;);
  },
});
await using pool = new Pool({ size: 1 });
// The first such task makes the loop interruptible, from its next callback on.
for (let i = 0; i < 3; i++) {
  await assert.rejects(pool.run(endlessToClone, [], { timeout: 1 }), { name: "TimeoutError" });
  assert.equal(await pool.run(() => 1), 1);
}
console.log("ok");
