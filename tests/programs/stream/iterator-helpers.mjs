import assert from "node:assert/strict";
import { Readable } from "node:stream";
import { setImmediate } from "node:timers/promises";

function* naturals() {
  for (let n = 1; ; n++) yield n;
}
const endless = () => Readable.from(naturals());

const chain = endless()
  .filter(async (n) => n % 2)
  .drop(1)
  .flatMap((n) => [n, -n])
  .take(3);
assert.deepEqual(await chain.toArray(), [3, -3, 5]);
assert.equal(
  await endless()
    .take(4)
    .reduce((sum, n) => sum + n),
  10,
);
assert.equal(await endless().find((n) => n > 2), 3);
assert.equal(await endless().some((n) => n > 2), true);
assert.equal(await endless().every((n) => n < 2), false);

// Calls overlap up to the limit, and results keep their order.
let [running, peak] = [0, 0];
async function slowly(n) {
  peak = Math.max(peak, ++running);
  for (let turn = n; turn < 9; turn++) await setImmediate();
  running--;
  return n;
}
assert.deepEqual(await endless().take(8).map(slowly, { concurrency: 3 }).toArray(), [1, 2, 3, 4, 5, 6, 7, 8]);
assert.equal(peak, 3);

// Calls of `next` are answered in order, and leaving a loop destroys the stream unless told not to.
const stream = endless();
const iterator = stream.iterator({ destroyOnReturn: false });
const results = await Promise.all([iterator.next(), iterator.next(), iterator.return(), iterator.next()]);
assert.deepEqual(
  results.map((result) => result.value),
  [1, 2, undefined, undefined],
);
assert.equal(stream.destroyed, false);
for await (const n of stream) if (n === 4) break;
assert.equal(stream.destroyed, true);

await assert.rejects(
  endless().forEach(() => assert.fail("thrown")),
  /thrown/,
);
assert.throws(() => endless().map(String, { concurrency: 0 }), { code: "ERR_OUT_OF_RANGE" });
console.log("ok");
