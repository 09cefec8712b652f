// channel.mjs: a worker sends numbers to the main thread through a channel of 1,024 places. Both block.

import assert from "node:assert";
import { Worker, isMainThread, parentPort, workerData } from "node:worker_threads";
import { builtIn, report, timePerStep } from "./lib/bench.mjs";
import * as byHand from "./lib/by_hand.mjs";

const CAPACITY = 1024;
const own = await builtIn("sync");
const channel = workerData ?? (own ? new own.Channel(CAPACITY) : byHand.createRing(CAPACITY));
const send = own ? (value) => channel.sendSync(value) : (value) => byHand.send(channel, value);
const receive = own ? () => channel.receiveSync().value : () => byHand.receive(channel);

if (isMainThread) {
  const worker = new Worker(new URL(import.meta.url), { workerData: channel });
  await new Promise((resolve) => worker.once("message", resolve));
  function run(count) {
    worker.postMessage(count);
    for (let i = 0; i < count; i++) if (receive() !== i) assert.fail(`number ${i} is out of order`);
  }
  report({ time: await timePerStep(run) });
} else {
  parentPort.on("message", (count) => {
    for (let i = 0; i < count; i++) send(i);
  });
  parentPort.postMessage("ready");
}
