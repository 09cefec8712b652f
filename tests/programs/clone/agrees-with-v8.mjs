// flags: --expose-gc
// The fast path gives what V8's serializer gives, on generated values and across collections.
// For a long run, pass a number of rounds and a first seed.
import assert from "node:assert/strict";
import { MessageChannel, receiveMessageOnPort } from "node:worker_threads";
import { cloneByV8, describe, generate, random } from "./fixtures/values.mjs";

const rounds = Number(process.argv[2] ?? 1500);
const first = Number(process.argv[3] ?? 1);
const { port1, port2 } = new MessageChannel();

for (let seed = first; seed < first + rounds; seed++) {
  const log = [];
  const value = generate(random(seed), { exotic: seed % 5 === 0, log });
  // The fast path goes first, as V8's serializer flattens strings and moves bytes off the heap.
  port1.postMessage(value);
  const calls = log.splice(0);
  if (seed % 100 === 0) gc();
  const cloned = structuredClone(value);
  log.length = 0;
  const expected = describe(cloneByV8(value));
  assert.deepEqual(calls, log, `seed ${seed}: getters`);
  assert.equal(describe(cloned), expected, `seed ${seed}: structuredClone`);
  assert.equal(describe(receiveMessageOnPort(port2).message), expected, `seed ${seed}: postMessage`);
}
port1.close();
console.log("ok");
