// Growable SharedArrayBuffers and shared WebAssembly memories are one memory; modules are cloned.
import assert from "node:assert/strict";
import { eventsOf, start } from "./fixtures/run.mjs";

// (func (export "seven") (result i32) i32.const 7)
const bytes = [
  0,
  97,
  115,
  109,
  1,
  0,
  0,
  0,
  1,
  5,
  1,
  96,
  0,
  1,
  127,
  3,
  2,
  1,
  0,
  7,
  9,
  1,
  5,
  ...Buffer.from("seven"),
  0,
  0,
  10,
  6,
  1,
  4,
  0,
  65,
  7,
  11,
];
const module = await WebAssembly.compile(new Uint8Array(bytes));
const memory = new WebAssembly.Memory({ initial: 1, maximum: 2, shared: true });
const growable = new Uint8Array(new SharedArrayBuffer(1, { maxByteLength: 8 }));

const worker = start(
  ({ workerData: { module, memory, growable } }) => {
    const seven = new WebAssembly.Instance(module).exports.seven();
    memory.grow(1);
    new Uint8Array(memory.buffer)[70_000] = seven;
    growable.buffer.grow(8);
    growable[7] = seven;
  },
  { workerData: { module, memory, growable } },
);
assert.deepEqual(await eventsOf(worker), [["exit", 0]]);
assert.equal(new Uint8Array(memory.buffer)[70_000], 7);
assert.deepEqual([...growable], [0, 0, 0, 0, 0, 0, 0, 7]);
console.log("ok");
