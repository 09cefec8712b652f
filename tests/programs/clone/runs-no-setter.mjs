// Decoding defines properties. It calls no setter on a prototype, and no method that was replaced.
import assert from "node:assert/strict";
import { cloneByV8, describe } from "./fixtures/values.mjs";

const record = () => ({
  trap: 1,
  list: [1, 2, 3, 4, 5],
  doubles: [0.5, 1.5],
  map: new Map([[1, 2]]),
  set: new Set([1]),
});
const value = Array.from({ length: 50 }, record);
value.push({ 1: "index" }, "a string long enough to be sliced", new Date(5), new Uint8Array(2), value[0]);
const expected = describe(cloneByV8(value));

let calls = 0;
const count = () => void calls++;
const replaced = [
  [Map.prototype, "set"],
  [Map.prototype, "get"],
  [Set.prototype, "add"],
  [String.prototype, "substring"],
  [globalThis, "Date"],
];
const originals = replaced.map(([object, key]) => object[key]);
for (const [object, key] of replaced) object[key] = count;
// oxlint-disable-next-line no-extend-native
for (const key of ["trap", "0", "1", "4"])
  Object.defineProperty(Object.prototype, key, { set: count, configurable: true });
const cloned = structuredClone(value);
for (const key of ["trap", "0", "1", "4"]) delete Object.prototype[key];
replaced.forEach(([object, key], index) => (object[key] = originals[index]));

assert.equal(calls, 0);
assert.equal(describe(cloned), expected);
console.log("ok");
