// What the process holds while it rests, and the check that none of it grows.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { collect } from "./residents.mjs";

/** How much each may grow. Up to two spare threads come and go. */
const SLACK = { "MiB resident": 32, "MiB of heaps": 4, threads: 2, descriptors: 0 };
/** The allocator gives memory back once a loop has waited 100 ms. */
const REST = 150;

export const entriesOf = (folder) => readdirSync(`/proc/self/${folder}`).length;

export async function measure(residents) {
  const heaps = (await residents.collect()) + collect();
  await sleep(REST);
  return {
    "MiB resident": process.memoryUsage.rss() / 2 ** 20,
    "MiB of heaps": heaps / 2 ** 20,
    threads: entriesOf("task"),
    descriptors: entriesOf("fd"),
  };
}

const round = (value) => Number(value.toFixed(1));

export const format = (sample) =>
  Object.entries(sample)
    .map(([gauge, value]) => `${round(value)} ${gauge}`)
    .join(", ");

/** The first quarter is a warm-up. A leak lifts the last quarter's low point above all of the second. */
export function assertFlat(samples, slacks) {
  const quarter = Math.floor(samples.length / 4);
  const [early, late] = [samples.slice(quarter, 2 * quarter), samples.slice(-quarter)];
  const leaks = Object.entries({ ...SLACK, ...slacks }).flatMap(([gauge, slack]) => {
    const read = (part) => part.map((sample) => sample[gauge]);
    const growth = Math.min(...read(late)) - Math.max(...read(early));
    return growth > slack ? [`${round(growth)} ${gauge}`] : [];
  });
  assert.ok(leaks.length === 0, `The process grew by ${leaks.join(", ")}`);
}
