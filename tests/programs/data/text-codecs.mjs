import assert from "node:assert/strict";

const marked = new TextEncoder().encode("\ufeff한😀");
assert.equal(new TextDecoder().decode(marked), "한😀");
assert.equal(new TextDecoder("utf8", { ignoreBOM: true }).decode(marked), "\ufeff한😀");

const decoder = new TextDecoder("utf-8", { fatal: true });
assert.equal([...marked].map((byte) => decoder.decode(Uint8Array.of(byte), { stream: true })).join(""), "한😀");
assert.throws(() => decoder.decode(Uint8Array.of(0xed)), { code: "ERR_ENCODING_INVALID_ENCODED_DATA" });
assert.equal(decoder.decode(Uint8Array.of(0xef, 0xbf, 0xbd)), "\ufffd");

assert.equal(new TextDecoder("korean").decode(Uint8Array.of(0xc7, 0xd1)), "한");
assert.throws(() => new TextDecoder("utf-7"), { code: "ERR_ENCODING_NOT_SUPPORTED" });
assert.deepEqual({ ...new TextEncoder().encodeInto("a😀한", new Uint8Array(7)) }, { read: 3, written: 5 });
console.log("ok");
