// One message goes round a ring of eight workers, each joined to the next by a MessageChannel.

import assert from "node:assert";
import { MessageChannel } from "node:worker_threads";
import { report, timePerStep } from "./lib/bench.mjs";
import { nextMessage, startWorker } from "./lib/threads.mjs";

const SIZE = 8;
const links = Array.from({ length: SIZE }, () => new MessageChannel());
const [first] = links.map((link, i) => {
  const ports = [link.port1, links[(i + 1) % SIZE].port2];
  const worker = startWorker("ring");
  worker.postMessage(ports, ports);
  return worker;
});

async function laps(count) {
  first.postMessage({ hops: 0, goal: count * SIZE });
  assert.strictEqual(await nextMessage(first), count * SIZE);
}

await laps(1);
report({ time: await timePerStep(laps) });
