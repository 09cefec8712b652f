// What the checker's row explores: two workers, with more schedules than it has time for.

import assert from "node:assert/strict";
import { once } from "node:events";
import { Worker, isMainThread, workerData } from "node:worker_threads";

const STEPS = 40;

if (isMainThread) {
  const total = new Int32Array(new SharedArrayBuffer(4));
  await Promise.all([1, 2].map(() => once(new Worker(import.meta.filename, { workerData: total }), "exit")));
  assert.equal(total[0], 2 * STEPS);
} else {
  for (let i = 0; i < STEPS; i++) Atomics.add(workerData, 0, 1);
}
