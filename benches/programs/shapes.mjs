// A million messages go one way, no two with the same keys.

import { report, residentKiB } from "./lib/bench.mjs";
import { drain } from "./lib/flood.mjs";
import { nextMessage, startWorker } from "./lib/threads.mjs";

// Keys from three short lists: V8 gives up on hidden classes once a thousand or so branch from one.
const [firsts, seconds, thirds] = ["a", "b", "c"].map((letter) => Array.from({ length: 100 }, (_, i) => letter + i));
const worker = startWorker("count");
await nextMessage(worker);

const before = residentKiB();
let peak = before;
let sent = 0;
const start = performance.now();
for (const first of firsts) {
  for (const second of seconds) {
    for (const third of thirds) worker.postMessage({ id: sent++, [first]: 1.5, [second]: "text", [third]: true });
  }
  await drain(worker, [worker], sent);
  peak = Math.max(peak, residentKiB());
}
report({ time: ((performance.now() - start) * 1000) / sent, memory: peak - before });
