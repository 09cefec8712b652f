// spawn_web.mjs [cold]: from `new Worker` to its first message. The workers come a few milliseconds apart, which
// lets a runtime prepare for the next. With `cold`, only the first worker of the process counts.
// Nothing here loads node:worker_threads, which would do part of that first worker's work ahead of time.

import assert from "node:assert";
import { TIME, args, report, sleep } from "./lib/bench.mjs";
import { median } from "./lib/median.mjs";

const url = new URL("workers/web_hello.mjs", import.meta.url);

async function timeSpawn() {
  const start = performance.now();
  const worker = new Worker(url, { type: "module" });
  const { data } = await new Promise((resolve) => (worker.onmessage = resolve));
  const elapsed = performance.now() - start;
  assert.strictEqual(data, "hello");
  worker.terminate();
  return elapsed * 1000;
}

const times = [await timeSpawn()];
if (args[0] !== "cold") {
  for (const end = performance.now() + TIME * 1.5; performance.now() < end;) {
    await sleep(5);
    times.push(await timeSpawn());
  }
}
report({ time: median(times.slice(Math.floor(times.length / 3))) });
