// paths.mjs PATH PAYLOAD SIZE: the time until a payload has arrived, and the sender has heard so.

import assert from "node:assert";
import { BroadcastChannel, MessageChannel, receiveMessageOnPort } from "node:worker_threads";
import { args, report, timePerStep } from "./lib/bench.mjs";
import { digest } from "./lib/digest.mjs";
import { payloads } from "./lib/payloads.mjs";
import { nextMessage, startWorker } from "./lib/threads.mjs";

const payload = payloads[args[1]](Number(args[2]));

// A path has `deliver(count)`, and `received()`, which gives the digest of what arrived last.

function onThisThread(copy) {
  let last;
  return {
    deliver(count) {
      for (let i = 0; i < count; i++) last = copy();
    },
    received: () => digest(last),
  };
}

function digestIn(worker) {
  worker.postMessage(null);
  return nextMessage(worker);
}

async function toWorker(workerData, transferList, send) {
  const worker = startWorker("receiver", { workerData, transferList });
  await nextMessage(worker);
  let acknowledged;
  worker.on("message", () => acknowledged());
  return {
    deliver: (count) =>
      new Promise((resolve) => {
        acknowledged = () => (count-- > 0 ? send(worker) : resolve());
        acknowledged();
      }),
    received: () => digestIn(worker),
  };
}

const paths = {
  worker: () => toWorker({}, [], (worker) => worker.postMessage(payload)),
  port() {
    const { port1, port2 } = new MessageChannel();
    return toWorker({ port: port2 }, [port2], () => port1.postMessage(payload));
  },
  broadcast() {
    const channel = new BroadcastChannel("payloads");
    return toWorker({ channel: channel.name }, [], () => channel.postMessage(payload));
  },
  stream() {
    let controller;
    const stream = new ReadableStream({ start: (given) => void (controller = given) });
    return toWorker({ stream }, [stream], () => controller.enqueue(payload));
  },
  workerData() {
    let worker;
    return {
      async deliver(count) {
        for (let i = 0; i < count; i++) {
          await worker?.terminate();
          worker = startWorker("receiver", { workerData: { payload } });
          await nextMessage(worker);
        }
      },
      received: () => digestIn(worker),
    };
  },
  receiveMessageOnPort() {
    const { port1, port2 } = new MessageChannel();
    return onThisThread(() => {
      port1.postMessage(payload);
      return receiveMessageOnPort(port2).message;
    });
  },
  // In an array, as a bare string is its own clone.
  structuredClone: () => onThisThread(() => structuredClone([payload])[0]),
};

const path = await paths[args[0]]();
const time = await timePerStep(path.deliver);
const received = path.received();
const sent = digest(payload);
assert.strictEqual(await received, sent);
report({ time });
