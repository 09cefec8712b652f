// chain.mjs setImmediate|nextTick: each callback schedules the next.

import assert from "node:assert";
import process from "node:process";
import { setImmediate } from "node:timers";
import { args, report, timePerStep } from "./lib/bench.mjs";

const schedule = { setImmediate, nextTick: process.nextTick }[args[0]];

const time = await timePerStep(async (count) => {
  let steps = 0;
  await new Promise((resolve) => {
    const step = () => (++steps < count ? schedule(step) : resolve());
    schedule(step);
    assert.strictEqual(steps, 0, "a callback ran at once");
  });
  assert.strictEqual(steps, count);
});
report({ time });
