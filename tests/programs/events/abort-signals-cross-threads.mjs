import assert from "node:assert/strict";
import { once } from "node:events";
import { transferableAbortController, transferableAbortSignal } from "node:util";
import { Worker } from "node:worker_threads";

const controller = transferableAbortController();
const signals = [controller.signal, transferableAbortSignal(AbortSignal.abort("early"))];
const worker = new Worker(
  `const { parentPort, workerData: [live, aborted] } = require("node:worker_threads");
   parentPort.once("message", () => {});
   live.onabort = () => parentPort.postMessage(live.reason);
   parentPort.postMessage([live.aborted, aborted.reason]);`,
  { eval: true, workerData: signals, transferList: signals },
);
assert.deepEqual(await once(worker, "message"), [[false, "early"]]);
controller.abort("late");
assert.deepEqual(await once(worker, "message"), ["late"]);
worker.postMessage("done");
console.log("ok");
