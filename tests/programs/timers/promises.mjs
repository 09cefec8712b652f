import assert from "node:assert/strict";
import { getEventListeners } from "node:events";
import * as timers from "node:timers/promises";
import { promisify } from "node:util";

assert.equal(promisify(setTimeout), timers.setTimeout);
assert.equal(promisify(setImmediate), timers.setImmediate);

const controller = new AbortController();
const { signal } = controller;
assert.equal(await timers.setTimeout(1, "a", { signal }), "a");
assert.equal(await timers.setImmediate("b", { signal }), "b");
let ticks = 0;
for await (const step of timers.setInterval(1, 2, { signal })) if ((ticks += step) === 6) break;
assert.deepEqual(getEventListeners(signal, "abort"), []);

// The process could not exit if any of these timers were left.
timers.setTimeout(1e6, 0, { ref: false }).then(assert.fail);
const waits = [timers.scheduler.wait(1e6, { signal }), timers.setInterval(1e6, 0, { signal }).next()];
controller.abort("why");
waits.push(timers.setImmediate(0, { signal }));
await Promise.all(waits.map((wait) => assert.rejects(wait, { name: "AbortError", cause: "why" })));
await assert.rejects(timers.setTimeout(1, 0, { ref: 1 }), { code: "ERR_INVALID_ARG_TYPE" });
console.log("ok");
