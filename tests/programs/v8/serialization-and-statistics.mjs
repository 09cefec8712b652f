import assert from "node:assert/strict";
import v8 from "node:v8";
import { markAsUntransferable } from "node:worker_threads";

const value = { map: new Map([[1n, new Date(5)]]), bytes: Buffer.from("é"), floats: Float64Array.of(0.5) };
value.self = value;
assert.deepEqual(v8.deserialize(v8.serialize(value)), value);
assert.throws(() => v8.serialize(() => {}), /could not be cloned/);
assert.throws(() => v8.deserialize(Buffer.from("not serialized")), Error);

const before = v8.getHeapStatistics().used_heap_size;
const kept = Array.from({ length: 2 ** 21 }, () => 0.5);
assert.ok(v8.getHeapStatistics().used_heap_size - before > kept.length * 4);

const pinned = new ArrayBuffer(8);
markAsUntransferable(pinned);
assert.throws(() => pinned.transfer(), TypeError);
assert.equal(pinned.byteLength, 8);
console.log("ok");
