// Each load holds `count` of something, calls `atPeak`, and then checks that every one of them works.
import assert from "node:assert/strict";
import { once } from "node:events";
import { MessageChannel, Worker } from "node:worker_threads";
import { Pool } from "weft:pool";
import { cells } from "./cells.mjs";

const ECHO = `const { parentPort } = require("node:worker_threads");
  parentPort.on("message", (message) => parentPort.postMessage(message));`;

/** Sends each pair's index from its first to its second. */
async function assertDelivery(pairs) {
  const arrivals = pairs.map(([from, to], index) => (from.postMessage(index), once(to, "message")));
  (await Promise.all(arrivals)).forEach(([message], index) => assert.equal(message, index));
}

export function waitAt(gate) {
  Atomics.wait(gate, 0, 0);
}

export const double = (number) => 2 * number;

export const loads = {
  async workers(count, atPeak) {
    const workers = Array.from({ length: count }, () => new Worker(ECHO, { eval: true }));
    await assertDelivery(workers.map((worker) => [worker, worker]));
    atPeak();
    await Promise.all(workers.map((worker) => worker.terminate()));
  },

  async ports(count, atPeak) {
    const pairs = Array.from({ length: count / 2 }, () => new MessageChannel()).map(({ port1, port2 }) => [
      port1,
      port2,
    ]);
    await assertDelivery(pairs);
    await assertDelivery(pairs.map((pair) => pair.toReversed()));
    atPeak();
    for (const [port] of pairs) port.close();
  },

  async tasks(count, atPeak) {
    await using pool = new Pool({ size: 1 });
    const gate = cells(1);
    const held = pool.run(waitAt, [gate]);
    while (pool.stats().running === 0) await new Promise(setImmediate);
    const results = Array.from({ length: count }, (_, index) => pool.run(double, [index]));
    assert.equal(pool.stats().queued, count);
    atPeak();
    Atomics.store(gate, 0, 1);
    Atomics.notify(gate, 0);
    await held;
    for (const [index, result] of results.entries()) assert.equal(await result, 2 * index);
  },
};
