import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";

const reasons = { plan: /plan expected 1/, stalled: /still pending/, timeout: /timed out after 1ms/ };

for (const name of ["throws", "rejects", "callback", "uncaught", "late", "subtest", "hook", ...Object.keys(reasons)]) {
  const fixture = `${import.meta.dirname}/fixtures/failing.cjs`;
  const { status, stdout } = spawnSync(process.execPath, [fixture, name], { encoding: "utf8", timeout: 60_000 });
  assert.equal(status, 1, name);
  assert.match(stdout, reasons[name] ?? /boom/);
  assert.match(stdout, /went on/);
}

console.log("ok");
