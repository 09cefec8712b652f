import assert from "node:assert/strict";
import { once } from "node:events";
import { Worker, isMainThread } from "node:worker_threads";

assert.throws(() => MessagePort(), { code: "ERR_CONSTRUCT_CALL_INVALID" });
assert.throws(() => MessageChannel(), { code: "ERR_CONSTRUCT_CALL_REQUIRED" });
assert.equal(new MessageChannel().port1.constructor, MessagePort);

if (isMainThread) {
  assert.equal(process.chdir.disabled, undefined);
  assert.deepEqual(await once(new Worker(new URL(import.meta.url)), "exit"), [0]);

  const channels = [0, 1, 2].map(() => new MessageChannel());
  const order = [];
  const arrivals = channels.map(({ port2 }) => once(port2, "message").then(([index]) => order.push(index)));
  await new Promise(setImmediate);
  for (const index of [2, 0, 1]) channels[index].port1.postMessage(index);
  await Promise.all(arrivals);
  assert.deepEqual(order, [0, 1, 2]);
  console.log("ok");
} else {
  for (const name of ["abort", "chdir", "setuid"]) {
    assert.equal(process[name].disabled, true);
    assert.throws(process[name], { code: "ERR_WORKER_UNSUPPORTED_OPERATION" });
  }
}
