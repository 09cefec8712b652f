// The worker looks at a flag before it takes the lock, so the notification can come between its look and its wait.
//
//     weft check examples/check/lost_wake_up.mjs [fixed]

import { Worker, isMainThread, workerData } from "node:worker_threads";
import { Condition, Mutex } from "weft:sync";

if (isMainThread) {
  const shared = {
    mutex: new Mutex("state"),
    changed: new Condition(),
    ready: new Int32Array(new SharedArrayBuffer(4)),
  };
  void new Worker(import.meta.filename, { workerData: shared, argv: process.argv.slice(2) });
  using _ = shared.mutex.lockSync();
  Atomics.store(shared.ready, 0, 1);
  shared.changed.notifyAll();
} else {
  const { mutex, changed, ready } = workerData;
  const wasReady = Atomics.load(ready, 0);
  using guard = mutex.lockSync();
  if (!(process.argv[2] === "fixed" ? Atomics.load(ready, 0) : wasReady)) changed.waitSync(guard);
}
