// An HTTP client reports its requests, and the buffer that holds them is bounded.

import assert from "node:assert/strict";
import { once } from "node:events";
import { setImmediate as turn } from "node:timers/promises";

// undici calls it without a receiver.
const { markResourceTiming } = performance;
const report = (startTime) =>
  markResourceTiming({ startTime, endTime: 90, encodedBodySize: 7 }, "http://a/", "fetch", globalThis, "", {}, 200);
const starts = (entries = performance.getEntriesByType("resource")) => entries.map((entry) => entry.startTime);

const observed = [];
new PerformanceObserver((list) => observed.push(...list.getEntries())).observe({ type: "resource" });

const { name, entryType, duration, transferSize, responseStatus } = report(1);
assert.deepEqual([name, entryType, duration, transferSize, responseStatus], ["http://a/", "resource", 89, 307, 200]);

// With nobody to make room, an entry is dropped.
performance.setResourceTimingBufferSize(1);
report(2);
await once(performance, "resourcetimingbufferfull");
assert.deepEqual(starts(), [1]);

performance.addEventListener("resourcetimingbufferfull", () => performance.clearResourceTimings());
report(3);
await turn();
assert.deepEqual(starts(), [3]);
assert.deepEqual(starts(observed), [1, 2, 3]);

console.log("ok");
