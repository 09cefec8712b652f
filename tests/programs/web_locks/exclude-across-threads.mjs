import assert from "node:assert";
import { once } from "node:events";
import { isMainThread, locks, parentPort, Worker, workerData } from "node:worker_threads";

const ROUNDS = 50;
const turn = () => new Promise((resolve) => setImmediate(resolve));

if (isMainThread) {
  const counter = new Int32Array(new SharedArrayBuffer(4));
  const workers = [0, 1, 2].map(() => new Worker(new URL(import.meta.url), { workerData: counter }));
  await Promise.all(workers.map((worker) => once(worker, "exit")));
  assert.strictEqual(counter[0], workers.length * ROUNDS);
  assert.strictEqual(locks, navigator.locks);
  assert.deepStrictEqual(await locks.query(), { held: [], pending: [] });
  console.log("ok");
} else {
  // A request that waits does not keep its thread alive.
  parentPort.on("message", () => {});
  for (let round = 0; round < ROUNDS; round++) {
    await locks.request("counter", async () => {
      const seen = workerData[0];
      await turn();
      workerData[0] = seen + 1;
    });
  }
  parentPort.close();
}
