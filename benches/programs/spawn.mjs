// spawn.mjs N: starts N workers at once, each of which posts a message and exits, and waits for them all.

import assert from "node:assert";
import { args, report, timePerStep } from "./lib/bench.mjs";
import { startWorker } from "./lib/threads.mjs";

function life() {
  return new Promise((resolve) => {
    let greeting;
    startWorker("hello")
      .on("message", (message) => (greeting = message))
      .on("exit", (code) => resolve(`${greeting} ${code}`));
  });
}

const time = await timePerStep(async (count) => {
  for (let i = 0; i < count; i++) {
    const lives = await Promise.all(Array.from({ length: Number(args[0]) }, life));
    for (const outcome of lives) assert.strictEqual(outcome, "hello 0");
  }
});
report({ time });
