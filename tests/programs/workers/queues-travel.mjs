// A port's unread messages go with it, and can be decoded anywhere, after their sender has gone.
import assert from "node:assert/strict";
import { once } from "node:events";
import { MessageChannel, receiveMessageOnPort } from "node:worker_threads";
import { eventsOf, start } from "./fixtures/run.mjs";

const { port1, port2 } = new MessageChannel();
await eventsOf(
  start(
    ({ workerData: port }) => {
      for (let n = 0; n < 100; n++) port.postMessage({ n, shapeOfThisSenderOnly: "é".repeat(n * 100) });
    },
    { workerData: port1, transferList: [port1] },
  ),
);
assert.equal(receiveMessageOnPort(port2).message.n, 0);

const reader = start(
  ({ parentPort, workerData: port }) => {
    const got = [];
    const listen = () =>
      port.on("message", ({ n, shapeOfThisSenderOnly: text }) => got.push(text === "é".repeat(n * 100) && n));
    port.on("close", () => parentPort.postMessage(got));
    setTimeout(listen, 5);
  },
  { workerData: port2, transferList: [port2] },
);
assert.deepEqual(await once(reader, "message"), [Array.from({ length: 99 }, (_, index) => index + 1)]);

// Freeing a long chain of ports, each in the queue of the next, takes no stack.
let { port1: first, port2: last } = new MessageChannel();
for (let i = 0; i < 100_000; i++) {
  const channel = new MessageChannel();
  channel.port1.postMessage(last, [last]);
  channel.port1.close();
  last = channel.port2;
}
last.close();
first.on("message", () => {});
await once(first, "close");
console.log("ok");
