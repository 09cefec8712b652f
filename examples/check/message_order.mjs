// The parts of a text are joined in the order in which their workers answer, which is usually the right one.
//
//     weft check examples/check/message_order.mjs [fixed]

import assert from "node:assert/strict";
import { once } from "node:events";
import { Worker, isMainThread, parentPort, workerData } from "node:worker_threads";

if (isMainThread) {
  /** @param {string} part */
  const shout = async (part) => (await once(new Worker(import.meta.filename, { workerData: part }), "message"))[0];
  /** @type {string[]} */
  const arrived = [];
  const inOrder = await Promise.all(["warp", "weft"].map(async (part) => arrived[arrived.push(await shout(part)) - 1]));
  assert.equal((process.argv[2] === "fixed" ? inOrder : arrived).join(" "), "WARP WEFT");
} else {
  parentPort?.postMessage(workerData.toUpperCase());
}
