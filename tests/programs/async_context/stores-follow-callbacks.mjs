import assert from "node:assert/strict";
import { AsyncLocalStorage, AsyncResource } from "node:async_hooks";
import { EventEmitterAsyncResource } from "node:events";
import { stat } from "node:fs";

const storage = new AsyncLocalStorage({ defaultValue: "none" });
const schedulers = {
  setTimeout,
  setImmediate,
  queueMicrotask,
  nextTick: process.nextTick,
  promise: (callback) => Promise.resolve().then(callback),
  file: (callback) => stat(import.meta.filename, callback),
};
const seen = Object.entries(schedulers).map(([name, schedule]) =>
  storage.run(name, () => new Promise((resolve) => schedule(() => resolve(storage.getStore())))),
);
assert.deepEqual(await Promise.all(seen), Object.keys(schedulers));
assert.equal(storage.getStore(), "none");

const read = () => storage.getStore();
const [bound, snapshot, emitter] = storage.run("made", () => [
  AsyncResource.bind(read),
  AsyncLocalStorage.snapshot(),
  new EventEmitterAsyncResource({ name: "Test" }),
]);
storage.run("called", () => {
  const stores = [bound(), snapshot(read), storage.exit(read)];
  emitter.on("x", () => stores.push(read())).emit("x");
  assert.throws(() => storage.run("thrown", assert.fail));
  assert.deepEqual([...stores, read()], ["made", "made", undefined, "made", "called"]);
});

// Leaving one storage does not undo what was done to another.
const other = new AsyncLocalStorage();
storage.run("outer", () => other.enterWith("kept"));
assert.deepEqual([read(), other.getStore()], ["none", "kept"]);
other.disable();
assert.equal(other.getStore(), undefined);
console.log("ok");
