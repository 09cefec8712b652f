// Two transfers lock their accounts in opposite orders. Run it plainly to see the deadlock reported.
//
//     weft examples/check/transfers.mjs

import { Worker, isMainThread, workerData } from "node:worker_threads";
import { Barrier, Mutex } from "weft:sync";

/** @param {[Mutex, Mutex, Barrier]} objects */
async function transfer([from, to, halfway]) {
  using _from = await from.lock();
  await halfway.wait();
  using _to = to.lockSync();
}

if (isMainThread) {
  const [savings, checking, halfway] = [new Mutex("savings"), new Mutex("checking"), new Barrier(2)];
  void new Worker(import.meta.filename, { name: "refunds", workerData: [checking, savings, halfway] });
  using _savings = await savings.lock();
  await halfway.wait();
  using _checking = await checking.lock();
} else {
  await transfer(workerData);
}
