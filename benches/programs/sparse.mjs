// The CPU time of the whole process per round trip, when there is one every 2 ms.

import assert from "node:assert";
import process from "node:process";
import { TIME, report, sleep } from "./lib/bench.mjs";
import { small } from "./lib/messages.mjs";
import { startEcho } from "./lib/threads.mjs";

let answered;
const worker = startEcho("node", (answer) => answered(answer));

async function cpuPerTrip(trips) {
  const message = small();
  const before = process.cpuUsage();
  for (message.id = 0; message.id < trips; message.id++) {
    await sleep(2);
    worker.postMessage(message);
    assert.strictEqual((await new Promise((resolve) => (answered = resolve))).id, message.id);
  }
  const { user, system } = process.cpuUsage(before);
  return (user + system) / trips;
}

// Longer than the other programs: over a few hundred trips, compiling costs as much as the trips do.
await cpuPerTrip(Math.ceil(TIME * 1.5));
report({ time: await cpuPerTrip(Math.ceil(TIME * 3)) });
