import assert from "node:assert/strict";
import { once } from "node:events";
import { createHistogram, monitorEventLoopDelay } from "node:perf_hooks";
import { setTimeout } from "node:timers/promises";
import { Worker } from "node:worker_threads";

const histogram = createHistogram();
assert.deepEqual([histogram.count, histogram.max, histogram.mean, [...histogram.percentiles]], [0, 0, NaN, [[100, 0]]]);
for (const value of [1, 5, 5n, 100, 70000]) histogram.record(value);
assert.deepEqual([histogram.min, histogram.maxBigInt, histogram.mean], [1, 70015n, 14019]);
assert.deepEqual(
  [0.1, 50, 65, 70].map((rank) => histogram.percentile(rank)),
  [1, 5, 5, 100],
);
assert.deepEqual(
  [...histogram.percentiles],
  [
    [0, 1],
    [50, 5],
    [75, 100],
    [87.5, 69952],
    [100, 69952],
  ],
);
histogram.add(histogram);
assert.equal(histogram.count, 10);

const narrow = createHistogram({ highest: 10 });
narrow.record(1e9);
assert.deepEqual([narrow.count, narrow.exceeds], [0, 1]);
assert.throws(() => narrow.record(-1), { code: "ERR_OUT_OF_RANGE" });
assert.throws(() => createHistogram({ lowest: 10n, highest: 11n }), { code: "ERR_OUT_OF_RANGE" });

const wide = createHistogram({ highest: 2n ** 63n - 1n });
wide.record(2n ** 63n - 1n);
assert.equal(wide.maxBigInt, 2n ** 63n - 1n);

// A clone shares its counts, and they outlive the thread that made them.
histogram.reset();
const worker = new Worker(
  `const { parentPort, workerData } = require("node:worker_threads");
   const own = require("node:perf_hooks").createHistogram();
   own.record(3);
   workerData.record(42);
   parentPort.postMessage(own);`,
  { eval: true, workerData: histogram },
);
const [[received]] = await Promise.all([once(worker, "message"), once(worker, "exit")]);
assert.deepEqual([histogram.count, histogram.max, received.max], [1, 42, 3]);

const delay = monitorEventLoopDelay({ resolution: 1 });
assert.deepEqual([delay.enable(), delay.enable()], [true, false]);
while (delay.count === 0) await setTimeout(1);
assert.deepEqual([delay.disable(), delay.disable()], [true, false]);
console.log("ok");
