// lock.mjs THREADS: each thread locks, adds one to a shared count, and unlocks.

import assert from "node:assert";
import { once } from "node:events";
import { Worker, isMainThread, parentPort, workerData } from "node:worker_threads";
import { args, builtIn, report, timePerStep } from "./lib/bench.mjs";
import { lock, unlock } from "./lib/by_hand.mjs";

const own = await builtIn("sync");
const cell = () => new Int32Array(new SharedArrayBuffer(4));
const { mutex, total } = workerData ?? { mutex: own ? new own.Mutex() : cell(), total: cell() };

function withGuards(count) {
  for (let i = 0; i < count; i++) {
    const guard = mutex.lockSync();
    total[0]++;
    guard.unlock();
  }
}

function byHand(count) {
  for (let i = 0; i < count; i++) {
    lock(mutex);
    total[0]++;
    unlock(mutex);
  }
}

const add = own ? withGuards : byHand;

if (isMainThread) {
  const threads = Number(args[0]);
  const start = () => new Worker(new URL(import.meta.url), { workerData: { mutex, total } });
  const others = Array.from({ length: threads - 1 }, start);
  async function run(count) {
    total[0] = 0;
    for (const worker of others) worker.postMessage(count);
    add(count);
    await Promise.all(others.map((worker) => once(worker, "message")));
    assert.strictEqual(total[0], count * threads);
  }
  await run(1);
  report({ time: (await timePerStep(run)) / threads });
} else {
  parentPort.on("message", (count) => parentPort.postMessage(add(count)));
}
