// Hashing passwords stalls the event loop, unless the pool does it.
//
//     npm install && weft examples/passwords.mjs [COUNT]

import { genSaltSync, hashSync } from "bcryptjs";
import { setTimeout as sleep } from "node:timers/promises";
import { pool } from "weft:pool";
import { compare, size } from "./lib/compare.mjs";

const salt = genSaltSync(10);
const passwords = Array.from({ length: size(24) }, (_, index) => `secret ${index}`);

/**
 * Runs `work` beside a timer, and says how late that ever was: how long a request would have waited.
 * @param {() => string[] | Promise<string[]>} work
 */
async function withLoopDelay(work) {
  let [last, worst] = [performance.now(), 0];
  const timer = setInterval(() => {
    worst = Math.max(worst, performance.now() - last);
    last = performance.now();
  }, 1);
  const result = await work();
  await sleep(2);
  clearInterval(timer);
  console.log(`The loop stalled for up to ${worst.toFixed(0)} ms`);
  return result;
}

// The arrow function takes its import along. What differs from call to call is passed as arguments.
/** @param {string} password */
const offload = (password) => pool.run((text, seed) => hashSync(text, seed), [password, salt]);

await compare(
  () => withLoopDelay(() => passwords.map((password) => hashSync(password, salt))),
  () => withLoopDelay(() => Promise.all(passwords.map(offload))),
);
