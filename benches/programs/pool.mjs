// pool.mjs piscina|bare IN_FLIGHT [built-in]: two workers add pairs of numbers, so many tasks at a time.
// With `built-in`, a runtime that has a pool of its own uses that.

import assert from "node:assert";
import { createRequire } from "node:module";
import { join } from "node:path";
import process from "node:process";
import { args, builtIn, report, timePerStep } from "./lib/bench.mjs";
import { startWorker } from "./lib/threads.mjs";
import add from "./workers/add.mjs";

const TASKS = Number(args[1]);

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

const own = args[2] && (await builtIn("pool"));
const pool = own && new own.Pool({ size: 2 });
const run = pool ? (task) => pool.run(add, [task]) : pools[args[0]]();

async function batches(count) {
  for (let i = 0; i < count; i++) {
    if (TASKS === 1) {
      assert((await run({ a: 1, b: i })) === 1 + i);
      continue;
    }
    const sums = await Promise.all(Array.from({ length: TASKS }, (_, a) => run({ a, b: i })));
    assert(sums.every((sum, a) => sum === a + i));
  }
}

await batches(1);
report({ time: (await timePerStep(batches)) / TASKS });
