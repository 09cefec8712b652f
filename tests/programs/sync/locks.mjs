import assert from "node:assert/strict";
import { once } from "node:events";
import { Pool } from "weft:pool";
import { Barrier, Condition, Mutex, RwLock, Semaphore } from "weft:sync";
import { start } from "../workers/fixtures/run.mjs";

await using pool = new Pool({ size: 4 });
const cells = (count) => new Int32Array(new SharedArrayBuffer(4 * count));
const fourTimes = (fn, ...args) => Promise.all([0, 1, 2, 3].map((index) => pool.run(fn, [index, ...args])));

// Blocking and awaiting takers exclude each other.
const [mutex, plain] = [new Mutex("count"), cells(2)];
await fourTimes(
  async (index, lock, count) => {
    for (let i = 0; i < 20_000; i++) {
      using _ = index % 2 ? lock.lockSync() : await lock.lock();
      count[0]++;
    }
  },
  mutex,
  plain,
);
assert.equal(plain[0], 80_000);
assert.equal(await pool.run((same) => same, [mutex]), mutex);

const torn = await fourTimes(
  (index, lock, pair) => {
    for (let i = 0; i < 10_000; i++) {
      using _ = index < 2 ? lock.writeSync() : lock.readSync();
      if (pair[0] !== pair[1]) return true;
      if (index < 2) pair[1] = ++pair[0];
    }
    return false;
  },
  new RwLock(),
  cells(2),
);
assert.deepEqual(torn, [false, false, false, false]);

const peaks = await fourTimes(
  (_, semaphore, inside) => {
    let peak = 0;
    for (let i = 0; i < 10_000; i++) {
      using _ = semaphore.acquireSync();
      peak = Math.max(peak, Atomics.add(inside, 0, 1) + 1);
      Atomics.sub(inside, 0, 1);
    }
    return peak;
  },
  new Semaphore(2),
  cells(1),
);
assert.ok(Math.max(...peaks) <= 2);

await fourTimes(
  (index, barrier, rounds) => {
    for (let round = 1; round <= 500; round++) {
      rounds[index] = round;
      barrier.waitSync();
      assert.ok(rounds.every((other) => other >= round));
    }
  },
  new Barrier(4),
  cells(4),
);

// Four take turns, through one condition.
await fourTimes(
  async (index, lock, changed, turn) => {
    using guard = await lock.lock();
    for (let mine = index; mine < 400; mine += 4) {
      while (turn[0] !== mine) await (index % 2 ? changed.waitSync(guard) : changed.wait(guard));
      turn[0]++;
      changed.notifyAll();
    }
  },
  mutex,
  new Condition(),
  cells(1),
);

// A wait that fails takes nothing, and holds up nobody behind it.
const guard = mutex.lockSync();
const controller = new AbortController();
const [aborted, late, patient] = [mutex.lock({ signal: controller.signal }), mutex.lock({ timeout: 1 }), mutex.lock()];
controller.abort(7);
await assert.rejects(aborted, (reason) => reason === 7);
await assert.rejects(late, { name: "TimeoutError" });
assert.throws(() => mutex.lockSync({ timeout: 1 }), { name: "TimeoutError" });
assert.throws(() => new Condition().waitSync(guard, { timeout: 1 }), { name: "TimeoutError" });
assert.equal(mutex.tryLock(), undefined);
guard.unlock();
guard.unlock();
(await patient).unlock();
assert.throws(() => new Condition().waitSync(guard), { name: "TypeError", message: /guard/ });
const rw = new RwLock();
const reading = rw.readSync();
assert.throws(() => rw.writeSync({ timeout: 1 }), { name: "TimeoutError" });
rw.readSync({ timeout: 0 }).unlock();
reading.unlock();
const pair = new Barrier(2);
await assert.rejects(pair.wait({ timeout: 1 }), { name: "TimeoutError" });
await assert.rejects(pair.wait({ timeout: 1 }), { name: "TimeoutError" });

// An owner's death is told to all. terminate() also gets a thread out of its blocking wait.
const semaphore = new Semaphore(1);
const owner = start(
  ({ parentPort, workerData: [lock, writer, permits] }) => {
    parentPort.postMessage([lock.lockSync(), writer.writeSync(), permits.acquireSync()].length);
    lock.lockSync({ timeout: 1e9 });
  },
  { workerData: [mutex, rw, semaphore] },
);
await once(owner, "message");
const waiting = assert.rejects(mutex.lock(), { code: "ERR_LOCK_OWNER_DIED", message: /Mutex "count"/ });
await Promise.all([owner.terminate(), waiting]);
assert.throws(() => mutex.tryLock(), { code: "ERR_LOCK_OWNER_DIED" });
assert.throws(() => rw.readSync(), { code: "ERR_LOCK_OWNER_DIED" });
mutex.recover();
rw.recover();
for (const taken of [mutex.lockSync(), rw.readSync(), semaphore.acquireSync()]) taken.unlock();
assert.throws(() => new Semaphore(0), { name: "RangeError", message: /permits/ });
console.log("ok");
