// The thread that would close a cycle of blocking waits for locks gets ERR_DEADLOCK, and the others then go on.
import assert from "node:assert/strict";
import { Pool } from "weft:pool";
import { Barrier, Mutex, RwLock, Semaphore } from "weft:sync";

// Something else is alive all along.
const ticker = setInterval(() => {}, 10);
await using pool = new Pool({ size: 4, name: "table" });

function dine([left, takeLeft], [right, takeRight], allSeated) {
  using _left = left[takeLeft]();
  allSeated.waitSync();
  try {
    right[takeRight]().unlock();
    return "ate";
  } catch (error) {
    return `${error.code} ${error.message}`;
  }
}

async function dinner(...seats) {
  const allSeated = new Barrier(seats.length);
  const outcomes = await Promise.all(seats.map((seat) => pool.run(dine, [...seat, allSeated])));
  return outcomes.filter((outcome) => outcome !== "ate");
}

for (let round = 0; round < 50; round++) {
  const forks = Array.from({ length: 2 + (round % 3) }, (_, index) => [new Mutex(`fork ${index}`), "lockSync"]);
  const refusals = await dinner(...forks.map((fork, index) => [fork, forks[(index + 1) % forks.length]]));
  assert.equal(refusals.length, 1);
  assert.match(
    refusals[0],
    /^ERR_DEADLOCK Deadlock: (worker \d+ "table") waits for Mutex "fork \d", .*which \1 holds$/,
  );
  assert.equal(refusals[0].split("; ").length, forks.length);
}

const [shared, mutex, permits] = [new RwLock(), [new Mutex(), "lockSync"], [new Semaphore(2), "acquireSync"]];
const [read, write] = ["readSync", "writeSync"].map((method) => [shared, method]);
assert.equal((await dinner([read, write], [read, write])).length, 2, "a reader that wants to write waits for itself");
assert.equal((await dinner([read, mutex], [mutex, write])).length, 1);
assert.equal((await dinner([permits, permits], [permits, permits])).length, 1);
assert.deepEqual(await dinner([read, mutex], [mutex, read]), [], "readers do not wait for each other");
assert.deepEqual(await dinner([permits, mutex], [mutex, permits]), [], "a permit is left");

{
  const own = new Mutex("own");
  const guard = own.lockSync();
  assert.throws(() => own.lockSync(), {
    code: "ERR_DEADLOCK",
    message: 'Deadlock: main waits for Mutex "own", which main holds',
  });
  assert.throws(() => own.lockSync({ timeout: 5 }), { name: "TimeoutError" });
  guard.unlock();
  own.lockSync().unlock();
}

// Locks that are always taken in one order are never refused, however they are contended.
function inOrder(locks, seed) {
  for (let i = 0, state = seed; i < 3000; i++) {
    state = (state * 48271) % 2147483647;
    const guards = locks.filter((_, index) => (state >> index) & 1).map((lock) => lock.lockSync());
    if (state % 16 === 0) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 0.05);
    guards.forEach((guard) => guard.unlock());
  }
}
const locks = Array.from({ length: 4 }, () => new Mutex());
await Promise.all([1, 2, 3, 4].map((seed) => pool.run(inOrder, [locks, seed])));

clearInterval(ticker);
console.log("ok");
