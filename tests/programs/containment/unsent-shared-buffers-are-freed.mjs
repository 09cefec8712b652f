// A loop that makes and drops 2 GB of shared memory, and never sends any, does not keep it.
import assert from "node:assert/strict";
import { rssMb } from "./fixtures/helpers.mjs";

let peak = 0;
for (let i = 0; i < 500; i++) {
  new Uint8Array(new SharedArrayBuffer(4 << 20)).fill(1);
  peak = Math.max(peak, rssMb());
}
assert.ok(peak < 500, `the resident set reached ${peak} MiB`);
console.log("ok");
