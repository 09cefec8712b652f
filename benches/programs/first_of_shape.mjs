// Each message has keys that no message had before. It stays on one thread, where no wake-up hides its cost.

import assert from "node:assert";
import { MessageChannel, receiveMessageOnPort } from "node:worker_threads";
import { TIME, report } from "./lib/bench.mjs";
import { median } from "./lib/median.mjs";

const { port1, port2 } = new MessageChannel();
let batches = 0;

function timeBatch() {
  const batch = `batch${batches++}`;
  const sent = Array.from({ length: 200 }, (_, i) => ({
    [batch]: i,
    [`outer${i}`]: "text",
    inner: { [batch]: true, [`inner${i}`]: 1.5 },
  }));
  const start = performance.now();
  const received = sent.map((message) => {
    port1.postMessage(message);
    return receiveMessageOnPort(port2).message;
  });
  const elapsed = performance.now() - start;
  assert.strictEqual(JSON.stringify(received), JSON.stringify(sent));
  return (elapsed * 1000) / sent.length;
}

const times = [];
for (const end = performance.now() + TIME * 1.5; performance.now() < end;) times.push(timeBatch());
report({ time: median(times.slice(Math.floor(times.length / 3))) });
