// A pool's threads are five steps nicer than the process, however often they are replaced.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { Pool } from "weft:pool";

const niceness = () => Number(readFileSync("/proc/thread-self/stat", "utf8").split(" ")[18]);

const own = niceness();
await using pool = new Pool({ size: 1 });
for (let deaths = 0; deaths < 3; deaths++) {
  assert.equal(await pool.run(niceness), Math.min(own + 5, 19));
  await assert.rejects(
    pool.run(() => process.exit()),
    { code: "ERR_POOL_WORKER_DIED" },
  );
}
assert.equal(niceness(), own);
console.log("ok");
