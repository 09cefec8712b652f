// The fast path reads each of these from V8's heap. This fails on a V8 that `heap/mod.rs` does not know.
import assert from "node:assert/strict";
import { cloneByV8, describe } from "./fixtures/values.mjs";

// Only the fast path counts depth. Had it refused the value before this, V8's serializer would have
// taken over and overflowed the stack instead.
let tooDeep = null;
for (let i = 0; i < 100_000; i++) tooDeep = { tooDeep };

const dictionary = { gone: 1, b: 2, a: 3 };
delete dictionary.gone;
const grown = {};
for (const key of "abcdefghij") grown[key] = key;
const collections = [
  new Map([
    [1, 2],
    [3, 4],
    [5, 6],
    [7, 8],
  ]),
  new Set([1, 2, 3, 4]),
];
for (const collection of collections) collection.delete(1);
const long = "0123456789".repeat(4);
const memory = new Uint8Array(200).map((_, index) => index).buffer;

const values = {
  constants: [undefined, null, true, false],
  numbers: [1, -1, 2 ** 30, 0.5, "x"],
  doubles: [0.5, -0, NaN],
  holes: Object.assign([], { 0: 1, 2: 3 }),
  bigints: [0n, -5n, 2n ** 70n],
  strings: ["flat", "한글", long + long, (long + long).slice(5), `${long}한`],
  fields: { inside: 1, double: 0.5 },
  grown,
  dictionary,
  indices: [
    { 0: "a", 5: "b" },
    { 1e9: "far", near: 1 },
  ],
  frozen: Object.freeze([Object.freeze({ a: 1 })]),
  date: new Date(1e12),
  collections,
  buffers: [memory, new ArrayBuffer(0), new SharedArrayBuffer(4)],
  views: [
    new Uint8Array([1, 2]),
    new Float64Array([0.5]),
    new Float16Array(40),
    new Int16Array(memory, 2, 3),
    new DataView(memory, 1),
  ],
  pattern: /a/g,
};
for (const [name, value] of Object.entries(values)) {
  assert.throws(() => structuredClone([value, tooDeep]), { name: "DataCloneError", message: /8192 levels/ }, name);
  assert.equal(describe(structuredClone(value)), describe(cloneByV8(value)), name);
}
console.log("ok");
