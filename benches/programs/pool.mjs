// pool.mjs piscina|bare: two workers add pairs of numbers, a thousand tasks at a time.

import assert from "node:assert";
import { createRequire } from "node:module";
import { join } from "node:path";
import process from "node:process";
import { args, report, timePerStep } from "./lib/bench.mjs";
import { startWorker } from "./lib/threads.mjs";

const TASKS = 1000;

const pools = {
  piscina() {
    const { Piscina } = createRequire(join(process.cwd(), "package.json"))("piscina");
    const filename = new URL("workers/add.mjs", import.meta.url).href;
    const pool = new Piscina({ filename, minThreads: 2, maxThreads: 2 });
    return (task) => pool.run(task);
  },
  bare() {
    const pending = new Map();
    let next = 0;
    function settle({ id, result }) {
      pending.get(id)(result);
      pending.delete(id);
    }
    const workers = [0, 1].map(() => startWorker("pool").on("message", settle));
    return (task) =>
      new Promise((resolve) => {
        const id = next++;
        pending.set(id, resolve);
        workers[id % 2].postMessage({ id, task });
      });
  },
};

const run = pools[args[0]]();

async function batches(count) {
  for (let i = 0; i < count; i++) {
    const sums = await Promise.all(Array.from({ length: TASKS }, (_, a) => run({ a, b: i })));
    assert(sums.every((sum, a) => sum === a + i));
  }
}

await batches(1);
report({ time: (await timePerStep(batches)) / TASKS });
