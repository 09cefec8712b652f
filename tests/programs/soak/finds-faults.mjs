// The soak fails on each kind of fault that it looks for.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";

const complaints = {
  leaks: /grew by [\d.]+ MiB resident, [\d.]+ MiB of heaps, \d+ threads, \d+ descriptors/,
  loss: /parcel 1 came in place of 0/,
  hang: /hang hangs, in the round with seed \d+/,
};
for (const [fault, complaint] of Object.entries(complaints)) {
  const args = ["--expose-gc", `${import.meta.dirname}/fixtures/faulty.mjs`, fault];
  const { status, stderr } = spawnSync(process.execPath, args, { encoding: "utf8" });
  assert.match(stderr, complaint);
  assert.notEqual(status, 0);
}
console.log("ok");
