// for_range.mjs: the speed-up of `forRange` over one thread, as a share of the number of cores. The cost of an
// index grows with the index.

import assert from "node:assert";
import { availableParallelism } from "node:os";
import { forRange } from "weft:parallel";
import { report, timePerStep } from "./lib/bench.mjs";

function churn(start, end, results) {
  for (let index = start; index < end; index++) {
    let state = index;
    for (let step = 0; step < index * 4; step++) state = (Math.imul(state, 1103515245) + 12345) | 0;
    results[index] = state;
  }
}

const LENGTH = 4000;
const [alone, together] = [0, 1].map(() => new Int32Array(new SharedArrayBuffer(LENGTH * 4)));
const repeat = (step) => async (count) => {
  for (let i = 0; i < count; i++) await step();
};

const serial = await timePerStep(repeat(() => churn(0, LENGTH, alone)));
const parallel = await timePerStep(repeat(() => forRange(LENGTH, churn, [together])));
assert.deepStrictEqual(together, alone);
report({ share: serial / parallel / availableParallelism() });
