// round_trip.mjs MESSAGE [web]: one message goes back and forth. Each side sends on what it received.

import assert from "node:assert";
import { args, report, timePerStep } from "./lib/bench.mjs";
import * as messages from "./lib/messages.mjs";
import { startEcho } from "./lib/threads.mjs";

const [kind, api] = args;
let message = messages[kind]();
let left, done;

const worker = startEcho(api, (answer) => {
  message = answer;
  if (--left > 0) send();
  else done();
});
const send = kind === "transferred" ? () => worker.postMessage(message, [message]) : () => worker.postMessage(message);

function trips(count) {
  return new Promise((resolve) => {
    [left, done] = [count, resolve];
    send();
  });
}

const original = message;
await trips(1);
const time = await timePerStep(trips);
assert.deepStrictEqual(message, messages[kind]());
if (kind === "transferred") assert.strictEqual(original.byteLength, 0);
report({ time });
