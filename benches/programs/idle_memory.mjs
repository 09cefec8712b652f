// idle_memory.mjs [web]: how much one more listening worker adds to the resident set.

import assert from "node:assert";
import { TIME, args, report, residentKiB, sleep } from "./lib/bench.mjs";
import { startEcho } from "./lib/threads.mjs";

const WORKERS = 20;
const alive = [];

async function residentAfterAdding(count) {
  for (let i = 0; i < count; i++) {
    const answer = new Promise((resolve) => alive.push(startEcho(args[0], resolve)));
    alive.at(-1).postMessage(i);
    assert.strictEqual(await answer, i);
  }
  await sleep(TIME);
  return residentKiB();
}

// The first workers also pay for what all of them share.
const before = await residentAfterAdding(2);
report({ memory: ((await residentAfterAdding(WORKERS)) - before) / WORKERS });
