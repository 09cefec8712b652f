// The common worker libraries, unmodified.
import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { Worker } from "node:worker_threads";
import * as Comlink from "comlink";
import nodeEndpoint from "comlink/dist/umd/node-adapter.js";
import { Piscina } from "piscina";
import { FixedThreadPool } from "poolifier";
import { createSyncFn } from "synckit";
import Tinypool from "tinypool";
import workerpool from "workerpool";
import { KNOWN } from "./fixtures/primes.cjs";

const fixture = (name) => fileURLToPath(new URL(`fixtures/${name}`, import.meta.url));

async function check(countPrimes) {
  const cases = Array.from({ length: 10 }, () => KNOWN).flat();
  assert.deepEqual(await Promise.all(cases.map(async ([limit]) => [limit, await countPrimes(limit)])), cases);
}

for (const Pool of [Piscina, Tinypool]) {
  const pool = new Pool({ filename: fixture("tasks.mjs"), minThreads: 2, maxThreads: 2 });
  await check((limit) => pool.run(limit));
  await assert.rejects(pool.run(0, { name: "fail" }), { name: "RangeError", message: "out of primes" });
  await assert.rejects(pool.run(0, { name: "spin", signal: AbortSignal.timeout(20) }), { name: "AbortError" });
  const { buffer } = Uint8Array.of(1, 2, 3);
  assert.equal(await pool.run(buffer, { name: "sum", transferList: [buffer] }), 6);
  assert.equal(buffer.detached, true);
  await pool.destroy();
}

const dedicated = workerpool.pool(fixture("workerpool.cjs"), { maxWorkers: 2, workerType: "thread" });
await check((limit) => dedicated.exec("countPrimes", [limit]));
await dedicated.terminate();
const inline = workerpool.pool();
assert.equal(await inline.exec((a, b) => a * b, [6, 7]), 42);
await inline.terminate();

const fixed = new FixedThreadPool(2, fixture("poolifier.mjs"));
await check((limit) => fixed.execute(limit));
await fixed.destroy();

const worker = new Worker(fixture("comlink.mjs"));
const remote = Comlink.wrap(nodeEndpoint(worker));
await check((limit) => remote.countPrimes(limit));
assert.equal(
  await remote.report(
    100,
    Comlink.proxy((count) => `${count} primes`),
  ),
  "25 primes",
);
await worker.terminate();

await check(createSyncFn(fixture("synckit.mjs")));
console.log("ok");
// Comlink closes the port of a proxied callback only when it is collected.
process.exit();
