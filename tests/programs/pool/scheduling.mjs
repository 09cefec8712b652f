// Work is stolen, goes on while its submitter is blocked, nests to any depth, and is counted.
import assert from "node:assert/strict";
import { Pool, pool } from "weft:pool";
import { eventsOf, start } from "../workers/fixtures/run.mjs";

const cells = (count) => new Int32Array(new SharedArrayBuffer(4 * count));
function waitFor(counter, goal) {
  for (let seen; (seen = Atomics.load(counter, 0)) < goal;) Atomics.wait(counter, 0, seen);
}
function count(counter) {
  Atomics.add(counter, 0, 1);
  Atomics.notify(counter, 0);
}

// The first task ends only when all the others have, and this thread does not return to its loop.
const two = new Pool({ size: 2 });
const counter = cells(1);
const tasks = [two.run(waitFor, [counter, 500]), ...Array.from({ length: 500 }, () => two.run(count, [counter]))];
waitFor(counter, 500);
await Promise.all(tasks);

const runs = cells(20_000);
const results = await Promise.all(
  Array.from(runs, (_, i) => two.run((ran, at) => Atomics.add(ran, at, 1) + at, [runs, i])),
);
assert.ok(results.every((result, i) => result === i) && runs.every((times) => times === 1));
await two.run(() => Promise.reject(new Error("counted"))).catch(() => {});
const last = two.run(() => new Promise((resolve) => setTimeout(resolve, 5, "finished")));
const closing = two.close();
await assert.rejects(
  two.run(() => {}),
  { code: "ERR_POOL_CLOSED" },
);
await closing;
assert.equal(await last, "finished");
const { utilization, ...stats } = two.stats();
assert.deepEqual(stats, { size: 2, queued: 0, running: 0, completed: 20_502, failed: 1 });
assert.ok(utilization >= 0 && utilization <= 1);

const small = new Pool({ size: 1, maxQueue: 2 });
const [started, gate, kept] = [cells(1), cells(1), new ArrayBuffer(1)];
const held = [small.run((began, open) => (count(began), waitFor(open, 1)), [started, gate])];
waitFor(started, 1);
held.push(
  small.run(() => {}),
  small.run(() => {}),
);
await assert.rejects(
  small.run(() => {}, [kept], { transfer: [kept] }),
  { code: "ERR_POOL_FULL" },
);
assert.deepEqual([kept.byteLength, small.stats().queued, small.stats().running], [1, 2, 1]);
count(gate);
await Promise.all(held);

async function fib(n) {
  if (n < 2) return n;
  const [a, b] = await Promise.all([pool.run(fib, [n - 1]), pool.run((m) => fib(m), [n - 2])]);
  return a + b;
}
const dive = async (depth) => (depth === 0 ? 0 : 1 + (await pool.run(dive, [depth - 1])));
assert.deepEqual(await Promise.all([pool.run(fib, [18]), dive(5000)]), [2584, 5000]);

const user = start(async ({ parentPort }) =>
  parentPort.postMessage(await require("weft:pool").pool.run((n) => n + 1, [1])),
);
assert.deepEqual(await eventsOf(user), [
  ["message", 2],
  ["exit", 0],
]);
console.log("ok");
