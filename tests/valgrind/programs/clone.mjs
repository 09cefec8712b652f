// Reading V8's heap across collections, strings that threads share, transfer and shared memory.
import assert from "node:assert/strict";
import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { cloneByV8, describe, generate, random } from "../../programs/clone/fixtures/values.mjs";

for (let seed = 1; seed <= 150; seed++) {
  const value = generate(random(seed), { exotic: seed % 5 === 0 });
  assert.equal(describe(structuredClone(value)), describe(cloneByV8(value)));
  if (seed % 50 === 0) gc();
}

const echo = new Worker(
  `const { parentPort } = require("node:worker_threads");
  parentPort.on("message", (message) => {
    Atomics.wait(message.cells, 0, 0, 5);
    Atomics.add(message.cells, 1, 1);
    parentPort.postMessage(message, [message.moved]);
    gc();
  });`,
  { eval: true },
);
const cells = new Int32Array(new SharedArrayBuffer(4096));
const replies = [];
const message = (letter) => ({
  cells,
  text: letter.repeat(20_000),
  moved: new Uint8Array(5000).fill(1).buffer,
  copied: new Uint8Array(5000).fill(2),
  records: Array.from({ length: 1000 }, (_, id) => ({ id, name: `${letter}${id}` })),
});
for (const letter of "é한") {
  const sent = message(letter);
  echo.postMessage(sent, [sent.moved]);
  replies.push(...(await once(echo, "message")));
}
// What a thread sent must outlive its isolate.
await echo.terminate();
gc();
assert.deepEqual(replies, [message("é"), message("한")]);
assert.equal(cells[1], 2);
console.log("ok");
