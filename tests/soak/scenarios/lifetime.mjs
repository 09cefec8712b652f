// A worker posts parcels and ends, by itself or at a random instant. All that it sent arrives before its exit.
import assert from "node:assert/strict";
import { once } from "node:events";
import { openSync } from "node:fs";
import { createServer } from "node:net";
import { setImmediate as turn, setTimeout as sleep } from "node:timers/promises";
import { MessageChannel, Worker, parentPort, threadId, workerData } from "node:worker_threads";
import { pool } from "weft:pool";
import { cells } from "../cells.mjs";
import { deaths, ON_PURPOSE } from "../deaths.mjs";
import { assertParcel, parcel } from "../parcels.mjs";
import { SMALL_HEAP } from "../residents.mjs";
import { makeParcel } from "./tasks.mjs";

const [BEGUN, SENT] = [0, 1];
/** The errors and the exit code that each end gives. */
const ENDS = {
  return: [0],
  exit: [7],
  uncaught: [ON_PURPOSE, 1],
  heap: ["ERR_WORKER_OUT_OF_MEMORY", 1],
  terminate: [1],
};

export async function lifetime({ rng, count }) {
  const end = rng.pick([...Object.keys(ENDS), "terminate", "terminate"]);
  const { port1, port2: stranded } = new MessageChannel();
  const orders = { end, total: rng.below(400), hasChild: rng.below(4) === 0, progress: cells(2), stranded };
  const resourceLimits = end === "heap" ? SMALL_HEAP : undefined;
  const worker = new Worker(import.meta.filename, { workerData: orders, transferList: [stranded], resourceLimits });
  const lockName = `worker ${worker.threadId}`;
  const closed = once(port1.on("message", assert.fail), "close");
  const events = [];
  let received = 0;
  worker.on("message", (message) => assertParcel(message, received++));
  worker.on("error", (error) => events.push(error.code ?? error.message));
  worker.on("exit", (code) => events.push(code));
  const exited = new Promise((resolve) => worker.on("exit", () => resolve(received)));
  if (end === "terminate") {
    if (rng.below(2) === 0) await once(worker, "online");
    await (rng.below(2) === 0 ? turn() : sleep(rng.below(30)));
    await worker.terminate();
  }
  const [receivedAtExit] = await Promise.all([exited, closed]);
  await navigator.locks.request(lockName, () => {});

  const [begun, sent] = orders.progress;
  assert.ok(sent <= receivedAtExit && received <= begun, `${receivedAtExit} of ${sent} parcels came`);
  if (end !== "terminate") assert.equal(received, orders.total);
  // As in Node, a worker that is terminated before it starts exits with 0.
  assert.deepEqual(events, end === "terminate" && begun === 0 && events[0] === 0 ? [0] : ENDS[end], end);
  count("messages", received);
  count(`workers ended by ${end}`);
}

async function live({ end, total, hasChild, progress }) {
  // However the thread ends, these must go with it.
  openSync(import.meta.filename);
  createServer().listen(0, "127.0.0.1").unref();
  await new Promise((granted) => navigator.locks.request(`worker ${threadId}`, () => new Promise(granted)));
  for (let serial = 0; serial < 8; serial++) void pool.run(makeParcel, [serial]).then(assertParcel);
  if (hasChild) new Worker("setInterval(() => {}, 1)", { eval: true }).unref();
  for (let serial = 0; serial < total; serial++) {
    Atomics.add(progress, BEGUN, 1);
    parentPort.postMessage(...parcel(serial));
    Atomics.add(progress, SENT, 1);
    if (serial % 64 === 63) await turn();
  }
  if (end === "terminate") Atomics.wait(cells(1), 0, 0);
  await deaths[end]?.();
}

if (import.meta.main) await live(workerData);
