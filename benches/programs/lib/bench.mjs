// What every program uses to time its work and to report. Times are in microseconds, and memory in KiB.

import process from "node:process";

export const args = process.argv.slice(2);

/** How long a measurement lasts, in milliseconds. The warm-up before it lasts half as long. */
export const TIME = Number(process.env.WEFT_BENCH_TIME ?? 350);

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
/** One of Weft's own modules, or nothing on a peer. */
export const builtIn = (name) => process.versions.weft && import(`weft:${name}`);
export const residentKiB = () => process.memoryUsage().rss / 1024;

/** The mean time of a step, collections and all, where `run(count)` takes `count` steps. */
export async function timePerStep(run) {
  let count = 1;
  for (const end = performance.now() + TIME / 2; performance.now() < end;) {
    const start = performance.now();
    await run(count);
    if (performance.now() - start < TIME / 32) count *= 2;
  }
  let steps = 0;
  const start = performance.now();
  do {
    await run(count);
    steps += count;
  } while (performance.now() - start < TIME);
  return ((performance.now() - start) * 1000) / steps;
}

/** Hands `figures` to the harness, and ends the process along with its workers. */
export function report(figures) {
  console.log(`figures ${JSON.stringify(figures)}`);
  process.exit(0);
}
