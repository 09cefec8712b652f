import assert from "node:assert/strict";
import { once } from "node:events";
import { setTimeout } from "node:timers/promises";

const controller = new AbortController();
const signal = new Proxy(new Proxy(controller.signal, {}), {});
assert.equal(signal.aborted, false);
signal.throwIfAborted();

const heard = [];
const removed = () => heard.push("removed");
signal.addEventListener("abort", removed);
signal.addEventListener("abort", () => heard.push("listener"));
signal.onabort = () => heard.push("handler");
signal.removeEventListener("abort", removed);
const request = new Request("data:,", { signal });
const follower = request.signal;
const [event, sleep] = [once(signal, "abort"), setTimeout(1e6, undefined, { signal })];

controller.abort("why");
assert.deepEqual(heard, ["listener", "handler"]);
assert.deepEqual([signal.aborted, signal.reason, follower.reason], [true, "why", "why"]);
assert.throws(() => signal.throwIfAborted(), /^why$/);
await assert.rejects(sleep, { code: "ABORT_ERR", cause: "why" });
await assert.rejects(fetch(request), /^why$/);
assert.equal((await event)[0].type, "abort");

// A proxy of anything else is still no signal.
const revocable = Proxy.revocable(controller.signal, {});
revocable.revoke();
for (const other of [new Proxy({ aborted: false }, {}), revocable.proxy]) {
  assert.throws(() => AbortSignal.any([other]), { code: "ERR_INVALID_ARG_TYPE" });
}
console.log("ok");
