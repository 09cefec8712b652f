import assert from "node:assert/strict";
import { AsyncLocalStorage } from "node:async_hooks";
import { hasSubscribers, tracingChannel } from "node:diagnostics_channel";

const tracing = tracingChannel("job");
const log = [];
const phases = ["start", "end", "asyncStart", "asyncEnd", "error"];
const handlers = Object.fromEntries(phases.map((phase) => [phase, () => log.push(phase)]));
tracing.subscribe(handlers);
assert.ok(hasSubscribers("tracing:job:start"));

const storage = new AsyncLocalStorage();
tracing.start.bindStore(storage, ({ id }) => id);
assert.equal(
  tracing.traceSync(() => storage.getStore(), { id: 7 }),
  7,
);
assert.deepEqual(log.splice(0), ["start", "end"]);
assert.equal(storage.getStore(), undefined);

const context = {};
await assert.rejects(
  tracing.tracePromise(() => Promise.reject(new RangeError()), context),
  RangeError,
);
assert.ok(context.error instanceof RangeError);
assert.deepEqual(log.splice(0), ["start", "end", "error", "asyncStart", "asyncEnd"]);

await new Promise((done) =>
  tracing.traceCallback((callback) => setImmediate(callback, null, 3), 0, context, null, done),
);
assert.equal(context.result, 3);
assert.deepEqual(log.splice(0), ["start", "end", "asyncStart", "asyncEnd"]);

assert.deepEqual([tracing.unsubscribe(handlers), tracing.unsubscribe(handlers)], [true, false]);
tracing.start.unbindStore(storage);
assert.equal(tracing.hasSubscribers, false);
console.log("ok");
