// structuredClone of a small nested object.

import assert from "node:assert";
import { report, timePerStep } from "./lib/bench.mjs";
import { small } from "./lib/messages.mjs";

const original = small();
let copy;
const time = await timePerStep((count) => {
  for (let i = 0; i < count; i++) copy = structuredClone(original);
});
assert.deepStrictEqual(copy, original);
assert.notStrictEqual(copy.user, original.user);
report({ time });
