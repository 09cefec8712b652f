import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

for (const start of [setTimeout, setInterval, setImmediate]) start(assert.fail)[Symbol.dispose]();
clearTimeout(Number(setTimeout(assert.fail)));
clearInterval(String(setInterval(assert.fail)));
setTimeout(() => {}).unref.call({});

// A timer that has fired can be refreshed, but not one that was cleared.
let fired = 0;
const timer = setTimeout(() => fired++, 1);
await sleep(1);
timer.refresh();
await sleep(1);
clearTimeout(timer.refresh());
timer.refresh();
await sleep(1);
assert.equal(fired, 2);
console.log("ok");
