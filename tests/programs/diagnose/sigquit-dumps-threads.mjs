// SIGQUIT shows every thread, spinning or blocked, and the program goes on. A listener takes its place.
import assert from "node:assert/strict";
import { start } from "./fixtures/run.mjs";

const { child, ended, until } = start("busy.mjs");
await until("stdout", /ready/);

const HEAP = String.raw`  heap \d+\.\d MiB; `;
const expected = [
  String.raw`main: idle\n  holds Mutex "gate"\n${HEAP}0 messages queued on 6 ports; 2 values queued in Channel\n`,
  String.raw`worker 1 "spinner": running\n${HEAP}5 messages queued.*\n    at spin \(busy\.mjs:[78]:`,
  String.raw`worker 2 "sleeper": blocked in Atomics\.wait on index 0\n${HEAP}.*\n    at sleep \(busy\.mjs:11:`,
  String.raw`worker 3 "locker": blocked, waiting for Mutex "gate", held by main\n${HEAP}.*\n    at lock \(busy\.mjs:14:`,
].map((pattern) => new RegExp(pattern));

let dumps = 0;
async function dump() {
  child.kill("SIGQUIT");
  const all = await until("stderr", new RegExp(`(?:worker 3[^]*?\n\n[^]*?){${++dumps}}`));
  return all.slice(all.lastIndexOf("weft: the threads"));
}

// A thread may not yet have reached its place.
let text = await dump();
while (dumps < 50 && !expected.every((pattern) => pattern.test(text))) text = await dump();
for (const pattern of expected) assert.match(text, pattern);

child.stdin.write("\n");
await until("stdout", /listening/);
child.kill("SIGQUIT");
await until("stdout", /heard/);
await dump();
child.stdin.write("\n");
const { code, stderr } = await ended;
assert.deepEqual([code, stderr.match(/^weft: the threads/gm).length], [0, dumps]);
console.log("ok");
