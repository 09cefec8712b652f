// A DataCloneError says where the offending value is.
import assert from "node:assert/strict";

const { port1 } = new MessageChannel();
const detached = new ArrayBuffer(1);
detached.transfer();
const cycle = { "odd key": new Set([1, Symbol("s")]) };
cycle.self = cycle;
const cases = [
  [{ jobs: [{}, { run() {} }] }, "value.jobs[1].run"],
  [{ self: cycle }, 'value.self["odd key"].values()[1]'],
  [new Map([["cache", new WeakMap()]]), 'value.get("cache")'],
  [[new Error("outer", { cause: Promise.resolve() })], "value[0].cause"],
  [{ reply: port1 }, "value.reply"],
  [{ detached }, "value.detached"],
];
for (const [value, path] of cases) {
  assert.throws(
    () => structuredClone(value),
    (error) => error.name === "DataCloneError" && error.message.endsWith(` It is at ${path}.`),
    path,
  );
}
port1.close();
console.log("ok");
