// A program that can never go on exits with 70, and says who waits for what, where.
import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";
import { run, start } from "./fixtures/run.mjs";

const reports = {
  alone: /\nmain: blocked in Atomics\.wait on index 2\n {4}at sleepForEver \(stuck\.mjs:13:11\)\n/,
  leftovers: /\nmain: blocked in Atomics\.wait.*\nworker 1 "pool": idle\n/s,
  held: /main: blocked, waiting for Mutex "ledger", held by worker 1 "clerk"\n +at .*stuck\.mjs:\d+.*\nworker 1 "clerk": idle\n {2}holds Mutex "ledger"\n/s,
  late: /main: idle\n\nworker 1: blocked in Atomics\.wait/,
  ended: /main: blocked, waiting at Barrier\n/,
  channel: /worker \d+ "pool": blocked, waiting for a value from Channel\n/,
  condition: /main: idle\n {2}awaits its turn at Condition\n/,
  waitAsync: /main: idle\n {2}awaits an Atomics\.waitAsync\n/,
  notANumber: /awaits an Atomics\.waitAsync\n/,
  webLock: /holds Web Lock "db"\n\nworker 1: idle\n {2}awaits its turn for Web Lock "db", held by main\n/,
};

const left = start("--no-deadlock-exit", "stuck.mjs", "alone");
await Promise.all(
  Object.entries(reports).map(async ([kind, report]) => {
    const { code, stderr } = await run("stuck.mjs", kind);
    assert.match(stderr, /^weft: deadlock\./, kind);
    assert.match(stderr, report);
    assert.equal(code, 70);
  }),
);
await setTimeout(500);
left.child.kill("SIGKILL");
assert.deepEqual(await left.ended, { code: null, signal: "SIGKILL", stdout: "", stderr: "" });
console.log("ok");
