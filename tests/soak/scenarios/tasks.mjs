// A batch of pool tasks that return, throw, are cancelled or kill their workers. Each runs at most once and
// settles as it should; one may fail for another's sake only if that one killed the thread which it was on.
import assert from "node:assert/strict";
import { setImmediate as turn, setTimeout as sleep } from "node:timers/promises";
import { threadId } from "node:worker_threads";
import { Pool, pool as sharedPool, task, transfer } from "weft:pool";
import { cells } from "../cells.mjs";
import { deaths, ON_PURPOSE } from "../deaths.mjs";
import { assertParcel, parcel } from "../parcels.mjs";
import { SMALL_HEAP } from "../residents.mjs";

const [RUNS, THREAD] = [0, 1];
const DIED = ["ERR_POOL_WORKER_DIED", "ERR_WORKER_OUT_OF_MEMORY"];
/** The latest threads that tasks have killed, by id modulo the length. Rounds share a pool, and so this. */
const killed = cells(4096);

export const makeParcel = (serial) => transfer(...parcel(serial));

const RETURNING = {
  compute: makeParcel,
  awaitTurn: (serial) => turn().then(() => makeParcel(serial)),
  nest: (serial) => sharedPool.run(makeParcel, [serial]),
};
/** These end only by being cancelled. */
const ENDLESS = {
  async cooperate() {
    for (; ; await turn()) task.throwIfAborted();
  },
  spin() {
    for (;;);
  },
  hang: () => new Promise(() => {}),
};
const BODIES = { ...RETURNING, ...ENDLESS, ...deaths, fail: (serial) => assert.fail(`task ${serial}`) };

export function perform(kind, message, record, killed) {
  Atomics.add(record, RUNS, 1);
  Atomics.store(record, THREAD, threadId);
  assertParcel(message);
  if (kind in deaths) Atomics.store(killed, threadId % killed.length, threadId);
  return BODIES[kind](message.serial);
}

function choose(rng, mayKill) {
  const dice = rng.below(400);
  if (dice < 3 && mayKill) return rng.pick(Object.keys(deaths));
  if (dice < 4) return rng.pick(Object.keys(ENDLESS));
  return dice < 12 ? "cooperate" : dice < 40 ? "fail" : rng.pick(Object.keys(RETURNING));
}

function cancellation(rng) {
  if (rng.below(2) === 0) return { timeout: 1 + rng.below(5) };
  const controller = new AbortController();
  void (rng.below(2) === 0 ? Promise.resolve() : sleep(rng.below(20))).then(() => controller.abort());
  return { signal: controller.signal };
}

/** Runs one task, and returns how it ended. */
async function account(pool, rng, serial, record) {
  const kind = choose(rng, pool !== sharedPool);
  const options = kind in ENDLESS || (kind in RETURNING && rng.below(8) === 0) ? cancellation(rng) : {};
  const [message, moved] = parcel(serial);
  const [{ value, reason }] = await Promise.allSettled([
    pool.run(perform, [kind, message, record, killed], { ...options, transfer: moved }),
  ]);
  const [runs, thread] = record;
  assert.ok(runs <= 1, `task ${serial} ran ${runs} times`);
  if (reason === undefined) {
    assert.ok(kind in RETURNING && runs === 1, `${kind} returned`);
    assertParcel(value, serial);
    return "returned";
  }
  if (reason === options.signal?.reason || (options.timeout && reason.name === "TimeoutError")) return "cancelled";
  if (kind === "fail" && reason.message === `task ${serial}`) return "threw";
  if (!DIED.includes(reason.code) || thread === 0 || killed[thread % killed.length] !== thread) throw reason;
  if (reason.cause) assert.equal(reason.cause.message, ON_PURPOSE);
  return "lost their worker";
}

export async function tasks({ rng, residents, count }) {
  await using own = rng.below(4) === 0 ? new Pool({ size: 1 + rng.below(3), resourceLimits: SMALL_HEAP }) : null;
  const pool = own ?? rng.pick([sharedPool, residents.fragilePool]);
  const total = 1 + rng.below(300);
  const records = cells(2 * total);
  const batch = Array.from({ length: total }, (_, serial) =>
    account(pool, rng, serial, records.subarray(2 * serial, 2 * serial + 2)),
  );
  for (const ending of await Promise.all(batch)) count(`tasks ${ending}`);
}
