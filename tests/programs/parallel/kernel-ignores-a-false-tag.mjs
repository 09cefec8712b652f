// The size of an element comes from the array itself, whatever its tag has been made to say.
import assert from "node:assert/strict";

Object.defineProperty(Object.getPrototypeOf(Uint8Array.prototype), Symbol.toStringTag, { get: () => "Float64Array" });
const { sum } = await import("weft:parallel");
assert.equal(sum(new Uint8Array(1 << 20).fill(1)), 1 << 20);
console.log("ok");
