// Cancelling drops, tells, interrupts or abandons one task, and harms neither its worker nor another task.
import assert from "node:assert/strict";
import { threadId } from "node:worker_threads";
import { Pool, task } from "weft:pool";
import { Channel, Mutex } from "weft:sync";

await using pool = new Pool({ size: 1 });
const worker = await pool.run(() => threadId);
const reason = new Error("stop");
const isReason = (error) => error === reason;

/** Runs `fn`, and aborts it once it has said that it started. */
async function abort(fn, ...args) {
  const [controller, started] = [new AbortController(), new Channel(1)];
  const running = pool.run(fn, [started, ...args], { signal: controller.signal });
  await started.receive();
  controller.abort(reason);
  await assert.rejects(running, isReason);
}

const marks = new Int32Array(new SharedArrayBuffer(8));
await assert.rejects(
  pool.run((ran) => ran[0]++, [marks], { signal: AbortSignal.abort(reason) }),
  isReason,
);
const gate = new Channel(1);
const blocking = pool.run((open) => open.receiveSync(), [gate]);
const controller = new AbortController();
const queued = pool.run((ran) => ran[0]++, [marks], { signal: controller.signal });
controller.abort(reason);
await assert.rejects(queued, isReason);
gate.sendSync(0);
await blocking;

await abort(async (started, seen) => {
  await started.send(0);
  while (!task.aborted);
  assert.throws(() => task.throwIfAborted(), { name: "AbortError" });
  seen[1]++;
}, marks);
assert.deepEqual([...marks, task.aborted], [0, 1, false]);

// A bystander whose microtask is queued behind each of these hogs.
const bystander = pool.run(async () => {
  const wake = () => new Promise((resolve) => (globalThis.wakeBystander = resolve));
  let turns = 0;
  while (await wake()) turns++;
  return turns;
});
const hog = (started) => {
  globalThis.wakeBystander(true);
  for (started.sendSync(0); ;);
};
const hogs = [
  hog,
  async (started) => hog(await started),
  (started) => new Promise(() => setTimeout(hog, 1, started)),
  (started) => new Promise(() => setImmediate(hog, started)),
  (started) => new Promise(() => process.nextTick(hog, started)),
];
for (const each of hogs) await abort(each);
await abort(async (started) => {
  for (started.sendSync(0); ;) await Promise.resolve();
});
await abort((started) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, started.sendSync(0) ?? 0));
await abort((started) => (started.sendSync(0), new Channel(1).receiveSync()));
await abort((started) => new Promise(() => started.sendSync(0)));
await pool.run(() => globalThis.wakeBystander(false));
assert.equal(await bystander, hogs.length);

const mutex = new Mutex();
await assert.rejects(
  pool.run(
    (lock) => {
      for (lock.lockSync(); ;);
    },
    [mutex],
    { timeout: 10 },
  ),
  { name: "TimeoutError" },
);
await assert.rejects(mutex.lock(), { code: "ERR_LOCK_OWNER_DIED" });
assert.equal(await pool.run(() => threadId, [], { timeout: 60_000 }), worker);
console.log("ok");
