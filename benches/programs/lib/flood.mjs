// A one-way stream of numbered messages, which `workers/count.mjs` receives.

import assert from "node:assert";
import { timePerStep } from "./bench.mjs";
import { small } from "./messages.mjs";
import { nextMessage } from "./threads.mjs";

/** Ends a burst, and waits until each of `workers` has received all `sent` messages in order. */
export async function drain(sender, workers, sent) {
  const counts = Promise.all(workers.map(nextMessage));
  sender.postMessage(null);
  for (const count of await counts) assert.strictEqual(count, sent);
}

/** The time per small message that goes from `sender` to all of `workers`, which were just started. */
export async function timeFlood(sender, workers) {
  await Promise.all(workers.map(nextMessage));
  const message = small();
  let sent = 0;
  return timePerStep((count) => {
    for (let i = 0; i < count; i++) {
      message.id = sent++;
      sender.postMessage(message);
    }
    return drain(sender, workers, sent);
  });
}
