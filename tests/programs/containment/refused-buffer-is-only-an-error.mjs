// A buffer that the system will not give is a RangeError. It neither ends the thread nor lifts its heap limit.
import assert from "node:assert/strict";
import { once } from "node:events";
import { Worker, isMainThread, parentPort } from "node:worker_threads";

for (let i = 0; i < 3; i++) {
  assert.throws(() => new ArrayBuffer(2 ** 50), RangeError);
  assert.throws(() => new SharedArrayBuffer(0, { maxByteLength: 2 ** 52 }), RangeError);
}
if (isMainThread) {
  const worker = new Worker(new URL(import.meta.url), { resourceLimits: { maxOldGenerationSizeMb: 32 } });
  let reached = 0;
  worker.on("message", (mebibytes) => (reached = mebibytes));
  const [error] = await once(worker, "error");
  assert.equal(error.code, "ERR_WORKER_OUT_OF_MEMORY");
  assert.ok(reached > 10 && reached < 100, `reached ${reached} MiB`);
  console.log("ok");
} else {
  for (const kept = []; ;) parentPort.postMessage(kept.push(Array.from({ length: 2 ** 17 }, () => 0.5)));
}
