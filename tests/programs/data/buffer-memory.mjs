// Buffers over shared, shrunk and detached memory, and the numbers that they hold.
import assert from "node:assert/strict";
import { constants } from "node:buffer";
import { isMarkedAsUntransferable } from "node:worker_threads";

assert.ok(isMarkedAsUntransferable(Buffer.from("pooled").buffer));
assert.equal(Buffer.alloc(3).buffer.byteLength, 3);

const shared = Buffer.from(new SharedArrayBuffer(8));
assert.equal(shared.write("한글"), 6);
assert.equal(shared.toString("utf8", 0, 6), "한글");
assert.equal(shared.indexOf("글"), 3);

const resizable = new ArrayBuffer(64, { maxByteLength: 64 });
const tracking = Buffer.from(resizable);
resizable.resize(4);
assert.equal(tracking.write("x".repeat(40)), 4);
assert.equal(tracking.toString("hex"), "78787878");
resizable.transfer();
assert.equal(tracking.toString(), "");
assert.equal(tracking.write("é".repeat(40)), 0);
assert.equal(tracking.indexOf("x"), -1);
assert.equal(Buffer.compare(tracking, shared), -1);

assert.throws(() => Buffer.alloc(constants.MAX_STRING_LENGTH + 1).toString("latin1"), { code: "ERR_STRING_TOO_LONG" });

const buffer = Buffer.from("f1e2d3c4b5a6978879", "hex");
const view = new DataView(buffer.buffer, buffer.byteOffset);
const types = { Int16: "", Uint16: "", Int32: "", Uint32: "", BigInt64: "", Float32: "Float", Float64: "Double" };
for (const [type, alias] of Object.entries(types)) {
  for (const order of ["LE", "BE"]) {
    const name = (alias || type) + order;
    const value = buffer[`read${name}`](1);
    assert.equal(value, view[`get${type}`](1, order === "LE"));
    const copy = Buffer.alloc(9);
    const end = copy[`write${name}`](value, 1);
    assert.deepEqual(copy.subarray(1, end), buffer.subarray(1, end));
    assert.throws(() => buffer[`read${name}`](8), { code: "ERR_OUT_OF_RANGE" });
  }
}
assert.equal(buffer.readIntBE(0, 6), 0xf1e2d3c4b5a6 - 2 ** 48);
console.log("ok");
