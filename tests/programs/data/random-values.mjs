import assert from "node:assert/strict";
import { randomBytes, randomFillSync, randomInt, randomUUID, timingSafeEqual } from "node:crypto";
import { promisify } from "node:util";

const uuids = new Set(Array.from({ length: 300 }, () => randomUUID()));
assert.equal(uuids.size, 300);
for (const uuid of uuids) assert.match(uuid, /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/);

const zeros = Buffer.alloc(32);
assert.ok(!(await promisify(randomBytes)(300_000)).includes(zeros));
const words = randomFillSync(new BigUint64Array(4), 1, 2);
assert.deepEqual([...words].map(Boolean), [false, true, true, false]);
assert.deepEqual(new Set(Array.from({ length: 200 }, () => randomInt(-1, 2))), new Set([-1, 0, 1]));
assert.throws(() => crypto.getRandomValues(new Float32Array(1)), { name: "TypeMismatchError" });

assert.ok(timingSafeEqual(zeros, new ArrayBuffer(32)));
assert.ok(!timingSafeEqual(zeros, crypto.getRandomValues(new Uint8Array(32))));
assert.throws(() => timingSafeEqual(zeros, Buffer.alloc(1)), { code: "ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH" });
console.log("ok");
