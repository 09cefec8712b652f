import assert from "node:assert/strict";
import { EventEmitter, getEventListeners, on, once } from "node:events";

const emitter = new EventEmitter();
const controller = new AbortController();
const { signal } = controller;
function assertClean() {
  assert.deepEqual([emitter.eventNames(), getEventListeners(signal, "abort")], [[], []]);
}

const first = once(emitter, "x", { signal });
emitter.emit("x", 1, 2);
assert.deepEqual(await first, [1, 2]);
assertClean();

// What was emitted before an error is read before it.
const failing = on(emitter, "x", { signal });
emitter.emit("x", 1);
emitter.emit("error", new RangeError("broken"));
assert.deepEqual(await failing.next(), { value: [1], done: false });
await assert.rejects(failing.next(), RangeError);
assert.equal((await failing.next()).done, true);
assertClean();

const flow = [];
Object.assign(emitter, { pause: () => flow.push("pause"), resume: () => flow.push("resume") });
const bounded = on(emitter, "x", { highWaterMark: 2, close: ["end"] });
for (const value of [1, 2, 3, 4]) emitter.emit("x", value);
for await (const [value] of bounded) {
  flow.push(value);
  if (value === 4) emitter.emit("end");
}
assert.deepEqual(flow, ["pause", 1, 2, 3, "resume", 4]);
assertClean();

// No other listener can hide an abort.
signal.addEventListener("abort", (event) => event.stopImmediatePropagation(), { once: true });
const waits = [once(emitter, "x", { signal }), on(emitter, "x", { signal }).next()];
controller.abort("why");
await Promise.all(waits.map((wait) => assert.rejects(wait, { code: "ABORT_ERR", cause: "why" })));
assertClean();

await assert.rejects(once({}, "x"), { code: "ERR_INVALID_ARG_TYPE" });
console.log("ok");
