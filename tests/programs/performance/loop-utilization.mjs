import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";

while (performance.eventLoopUtilization().idle === 0) await setTimeout(5);
const before = performance.eventLoopUtilization();
for (const end = performance.now() + 2; performance.now() < end;);
const after = performance.eventLoopUtilization();

const busy = performance.eventLoopUtilization(after, before);
assert.deepEqual(busy, { idle: 0, active: after.active - before.active, utilization: 1 });
assert.ok(busy.active >= 2);
assert.ok(after.utilization > 0 && after.utilization < 1);
assert.equal(performance.nodeTiming.idleTime, after.idle);
console.log("ok");
