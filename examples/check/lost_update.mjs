// Two workers sell a ticket each. Nearly every run counts both: `weft check` finds the one that does not.
//
//     weft check examples/check/lost_update.mjs [fixed]

import assert from "node:assert/strict";
import { once } from "node:events";
import { Worker, isMainThread, workerData } from "node:worker_threads";

if (isMainThread) {
  const sold = new Int32Array(new SharedArrayBuffer(4));
  const sell = () => new Worker(import.meta.filename, { workerData: sold, argv: process.argv.slice(2) });
  await Promise.all([once(sell(), "exit"), once(sell(), "exit")]);
  assert.equal(sold[0], 2);
} else if (process.argv[2] === "fixed") {
  Atomics.add(workerData, 0, 1);
} else {
  const count = Number(Atomics.load(workerData, 0));
  Atomics.store(workerData, 0, count + 1);
}
