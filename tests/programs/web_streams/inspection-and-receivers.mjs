import assert from "node:assert";
import { inspect } from "node:util";

const stream = new ReadableStream();
const shown = "ReadableStream { locked: true, state: 'readable', supportsBYOB: false }";
assert.ok(inspect(stream.getReader()).includes(`stream: ${shown}`));
assert.strictEqual(inspect(stream, { depth: 0 }), "ReadableStream [Object]");

assert.throws(() => ReadableStream.prototype.tee.call({}), { code: "ERR_INVALID_THIS" });
await assert.rejects(WritableStream.prototype.close.call({}), { code: "ERR_INVALID_THIS" });
assert.throws(() => Reflect.get(TextEncoderStream.prototype, "readable", {}), { stack: /at get readable/ });
console.log("ok");
