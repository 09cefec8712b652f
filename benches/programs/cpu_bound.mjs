// cpu_bound.mjs N: N workers per core each take a job whenever they finish one. The figure is the time per job.
// A thread that spins while it waits takes that time from those that compute.

import assert from "node:assert";
import { availableParallelism } from "node:os";
import { args, report, timePerStep } from "./lib/bench.mjs";
import { job } from "./lib/job.mjs";
import { nextMessage, startWorker } from "./lib/threads.mjs";

const expected = [0, 1, 2, 3].map(job);
const workers = Array.from({ length: availableParallelism() * Number(args[0]) }, () => startWorker("job"));
const JOBS = availableParallelism() * 32;

async function batches(count) {
  let left = count * JOBS;
  async function feed(worker) {
    while (left > 0) {
      const seed = left-- % expected.length;
      worker.postMessage(seed);
      assert.strictEqual(await nextMessage(worker), expected[seed]);
    }
  }
  await Promise.all(workers.map(feed));
}

await batches(1);
report({ time: (await timePerStep(batches)) / JOBS });
