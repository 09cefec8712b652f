// terminate() at random instants, whatever the worker is doing, neither aborts, hangs nor leaks.
// For a long run, pass a number of cycles and a seed.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { MessageChannel, Worker } from "node:worker_threads";
import { random } from "../clone/fixtures/values.mjs";

const cycles = Number(process.argv[2] ?? 300);
const rng = random(Number(process.argv[3] ?? 1));
const ACTIVITIES = 12;

async function cycle() {
  const { port1, port2 } = new MessageChannel();
  const closed = new Promise((resolve) => port1.on("message", () => {}).on("close", resolve));
  const workerData = { activity: rng.below(ACTIVITIES), port: port2 };
  const worker = new Worker(new URL("fixtures/restless.mjs", import.meta.url), { workerData, transferList: [port2] });
  let exits = 0;
  worker.on("exit", () => exits++);
  worker.on("error", (error) => assert.equal(error.message, "on purpose"));
  const delay = rng.next() ** 2 * 8;
  if (delay > 4) await new Promise((resolve) => setTimeout(resolve, delay));
  else for (const end = performance.now() + delay; performance.now() < end;);
  await worker.terminate();
  await closed;
  assert.equal(exits, 1);
}

const count = (folder) => readdirSync(`/proc/self/${folder}`).length;
const samples = [];
for (let done = 0; done < cycles; done += 2) {
  await Promise.all([cycle(), cycle()]);
  samples.push({ rss: process.memoryUsage.rss() / 2 ** 20, threads: count("task"), descriptors: count("fd") });
}

// Low points are compared, so that whatever is in flight does not count.
const fifth = Math.floor(samples.length / 5);
const least = (part, name) => part.reduce((low, sample) => Math.min(low, sample[name]), Infinity);
const growth = (name) => least(samples.slice(-fifth), name) - least(samples.slice(fifth, 2 * fifth), name);
if (process.argv[2]) console.log(samples[fifth], samples.at(-1));
assert.ok(growth("rss") < 48, `memory grew by ${growth("rss")} MiB`);
// The pool for blocking calls starts its 16 threads as it needs them.
assert.ok(growth("threads") <= 16, `${growth("threads")} more threads`);
assert.equal(growth("descriptors"), 0);
console.log("ok");
