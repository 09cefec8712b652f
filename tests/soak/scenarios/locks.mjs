// Threads add to a plain counter under a lock, while one of them is terminated. No update is lost, and a
// half-made one is never seen: its lock reports a dead owner until the counter has been repaired.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { Mutex, RwLock, Semaphore } from "weft:sync";
import { cells, sumOf } from "../cells.mjs";
import { Dismissed, Hand } from "../hand.mjs";

/** The methods that take each kind, to write and to read. */
const KINDS = [
  { create: () => new Mutex(), methods: ["lock", "lock"] },
  { create: () => new RwLock(), methods: ["write", "read"] },
  { create: () => new Semaphore(1), methods: ["acquire", "acquire"] },
];
const isOwnerDead = (error) => error.code === "ERR_LOCK_OWNER_DIED";

/** Adds `turns` to `shares[own]` and to `total`, one at a time, taking the lock in every way that there is. */
export async function contend({ lock, methods: [write, read], total, shares }, own, turns) {
  const nap = cells(1);
  for (let attempt = 0; shares[own] < turns; attempt++) {
    const [writes, blocks] = [attempt % 5 > 0, attempt % 16 < 8];
    const [method, options] = [writes ? write : read, attempt % 3 === 0 ? { timeout: 1 } : undefined];
    try {
      using _guard = blocks ? lock[`${method}Sync`](options) : await lock[method](options);
      const seen = total[0];
      assert.equal(seen, sumOf(shares));
      if (!writes) continue;
      shares[own]++;
      // So that others queue up, and that the doomed thread often dies here.
      if (attempt % 32 === 1) Atomics.wait(nap, 0, 0, 0.2);
      total[0] = seen + 1;
    } catch (error) {
      if (isOwnerDead(error)) await sleep(1);
      else if (error.name !== "TimeoutError") throw error;
    }
  }
}

async function killContender(shared, own, rng, count) {
  const { lock, methods, total, shares } = shared;
  {
    await using doomed = new Hand();
    doomed
      .call(import.meta.url, contend, [shared, own, Infinity])
      .catch((error) => assert.ok(error instanceof Dismissed, error));
    for (const enough = rng.below(100); Atomics.load(shares, own) < enough;) await sleep(1);
  }
  try {
    (await lock[methods[0]]()).unlock();
  } catch (error) {
    if (!isOwnerDead(error)) throw error;
    total[0] = sumOf(shares);
    lock.recover();
    count("locks recovered from a dead owner");
  }
}

export async function locks({ rng, residents: { hands }, count }) {
  const { create, methods } = rng.pick(KINDS);
  const shared = { lock: create(), methods, total: cells(1), shares: cells(hands.length + 1) };
  const turns = 1 + rng.below(500);
  await Promise.all([
    ...hands.map((hand, own) => hand.call(import.meta.url, contend, [shared, own, turns])),
    // A semaphore does not report a dead holder.
    shared.lock.recover && killContender(shared, hands.length, rng, count),
  ]);
  assert.equal(shared.total[0], hands.length * turns + shared.shares.at(-1));
  count("updates under a lock", shared.total[0]);
}
