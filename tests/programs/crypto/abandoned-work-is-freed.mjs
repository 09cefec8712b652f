// flags: --expose-gc
// Hashes that are dropped unfinished, and the derivations that a terminated worker had queued, cost nothing more.
import assert from "node:assert/strict";
import { createHmac, pbkdf2 } from "node:crypto";
import { once } from "node:events";
import { promisify } from "node:util";
import { start } from "../workers/fixtures/run.mjs";

function abandon(rounds) {
  for (let round = 0; round < rounds; round++) {
    for (let i = 0; i < 10_000; i++) createHmac("sha3-256", "key");
    gc();
  }
  return process.memoryUsage.rss();
}

// Each has some 600 bytes of state, so these would keep over 100 MB.
const before = abandon(2);
const growth = abandon(20) - before;
assert.ok(growth < 50e6, `grew by ${growth} bytes`);

// Together these would take hours.
const worker = start(({ parentPort }) => {
  for (let i = 0; i < 20_000; i++) require("node:crypto").pbkdf2("", "", 500_000, 64, "sha512", () => {});
  parentPort.postMessage("queued");
});
await once(worker, "message");
await worker.terminate();
assert.equal((await promisify(pbkdf2)("", "", 1, 8, "sha1")).length, 8);

console.log("ok");
