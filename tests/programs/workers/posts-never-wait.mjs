// A message is delivered even though its sender never returns to its loop.
import assert from "node:assert/strict";
import { once } from "node:events";
import { start } from "./fixtures/run.mjs";

const worker = start(({ parentPort }) => {
  for (let n = 0; n < 3; n++) parentPort.postMessage(n);
  for (;;);
});
const got = [];
worker.on("message", (n) => got.push(n) === 3 && worker.terminate());
await once(worker, "exit");
assert.deepEqual(got, [0, 1, 2]);
console.log("ok");
