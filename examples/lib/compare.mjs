// What every example ends with: the same work on one thread and on all, checked and timed.

import assert from "node:assert";

/** @template T @param {string} label @param {() => T | Promise<T>} work */
async function timed(label, work) {
  const start = performance.now();
  const result = await work();
  const ms = performance.now() - start;
  console.log(`${label}: ${ms.toFixed(0)} ms`);
  return { result, ms };
}

/**
 * Returns the result, once both ways have given the same one.
 * @template T @param {() => T | Promise<T>} onOneThread @param {() => Promise<T>} onAllCores
 */
export async function compare(onOneThread, onAllCores) {
  const alone = await timed("One thread", onOneThread);
  const together = await timed(`${navigator.hardwareConcurrency} cores`, onAllCores);
  assert.deepStrictEqual(together.result, alone.result);
  console.log(`Speed-up: ${(alone.ms / together.ms).toFixed(2)}x`);
  return together.result;
}

/**
 * The example's first argument, which sets how much work it does.
 * @param {number} usual
 */
export function size(usual) {
  const [given = usual] = process.argv.slice(2);
  assert.match(String(given), /^[1-9]\d*$/, `The size must be a positive integer, not "${given}"`);
  return Number(given);
}
