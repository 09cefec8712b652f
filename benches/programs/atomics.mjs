// Notifies a worker that is in Atomics.wait, then waits for its answer with Atomics.waitAsync.

import assert from "node:assert";
import { report, timePerStep } from "./lib/bench.mjs";
import { nextMessage, startWorker } from "./lib/threads.mjs";

const [question, answer] = [0, 1].map(() => new Int32Array(new SharedArrayBuffer(128)));
await nextMessage(startWorker("atomics", { workerData: { question, answer } }));

let asked = 0;
const time = await timePerStep(async (count) => {
  for (let i = 0; i < count; i++) {
    Atomics.store(question, 0, ++asked);
    Atomics.notify(question, 0);
    // A late notification of the previous answer can end a wait early.
    do await Atomics.waitAsync(answer, 0, asked - 1).value;
    while (Atomics.load(answer, 0) === asked - 1);
  }
});
assert.strictEqual(Atomics.load(answer, 0), asked);
report({ time });
