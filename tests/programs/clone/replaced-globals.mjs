// The first clone learns V8's layout from samples, which a program that has replaced their classes must not spoil.
import assert from "node:assert/strict";

const real = { Date, Map, Set };
const fakes = {
  Date: Error,
  Map: WeakMap,
  Set: class {
    add() {}
    delete() {}
  },
};
const value = { error: new RangeError("kept"), list: [1, 2] };
Object.assign(globalThis, fakes);
structuredClone(1);
Object.assign(globalThis, real);

assert.deepEqual(structuredClone(value), value);
assert.throws(() => structuredClone(new WeakMap()), { name: "DataCloneError" });
console.log("ok");
