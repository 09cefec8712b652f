import assert from "node:assert/strict";

const original = new DOMException("too slow", "TimeoutError");
const copy = structuredClone(original);
assert.ok(copy instanceof DOMException && Error.isError(copy));
assert.deepEqual([copy.name, copy.message, copy.code], ["TimeoutError", "too slow", DOMException.TIMEOUT_ERR]);
assert.equal(copy.stack, original.stack);
assert.match(original.stack, /^TimeoutError: too slow\n/);
assert.equal(new DOMException("", "Unheard of").code, 0);

const quota = structuredClone(new QuotaExceededError("full", { quota: 1, requested: 2 }));
assert.ok(quota instanceof QuotaExceededError);
assert.deepEqual([quota.quota, quota.requested, quota.code], [1, 2, 22]);
assert.throws(() => new QuotaExceededError("", { quota: 2, requested: 1 }), RangeError);
console.log("ok");
