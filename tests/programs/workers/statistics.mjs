// A parent can ask after a worker that is busy or blocked, and is told when it has gone.
import assert from "node:assert/strict";
import { once } from "node:events";
import { start } from "./fixtures/run.mjs";

const busy = ({ parentPort }) => {
  for (parentPort.postMessage(0); ;);
};
const blocked = ({ parentPort }) =>
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, parentPort.postMessage(0) ?? 0);
const idle = ({ parentPort }) => parentPort.on("message", () => {}).postMessage(0);
for (const body of [busy, blocked, idle]) {
  const worker = start(body, { resourceLimits: { maxOldGenerationSizeMb: 32, maxYoungGenerationSizeMb: 4 } });
  await once(worker, "message");
  const { heap_size_limit: limit, used_heap_size: used } = await worker.getHeapStatistics();
  assert.ok(used > 0 && limit >= 32 * 2 ** 20 && limit < 48 * 2 ** 20, `${used} of ${limit}`);
  const { user, system } = await worker.cpuUsage();
  assert.ok(user + system > 0);
  await worker.terminate();
  await assert.rejects(worker.cpuUsage(), { code: "ERR_WORKER_NOT_RUNNING" });
}
console.log("ok");
