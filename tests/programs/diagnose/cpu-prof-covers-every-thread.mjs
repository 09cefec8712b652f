// Each thread gets a profile, whether it has ended, spins or is blocked when the program exits or is interrupted.
import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { run, start } from "./fixtures/run.mjs";

const root = mkdtempSync(join(tmpdir(), "weft-profiles-"));

function checkProfiles(folder, names) {
  const files = readdirSync(join(root, folder)).sort();
  assert.equal(files.length, names.length);
  files.forEach((file, index) => {
    assert.match(file, names[index]);
    const { nodes, samples, timeDeltas, startTime, endTime } = JSON.parse(
      readFileSync(join(root, folder, file), "utf8"),
    );
    const ids = new Set(nodes.map(({ id }) => id));
    assert.ok(samples.length === timeDeltas.length && samples.every((id) => ids.has(id)) && endTime > startTime);
    const burn = nodes.find(({ callFrame }) => callFrame.functionName === "burn");
    assert.ok(burn.hitCount > 0 && burn.callFrame.url.endsWith("/profiled.ts"));
    assert.equal(burn.callFrame.lineNumber, 7);
  });
}

assert.equal((await run("--cpu-prof", "--cpu-prof-dir", join(root, "exit"), "profiled.ts")).code, 3);
checkProfiles(
  "exit",
  [0, 1, 2, 3].map((id) => new RegExp(`^CPU\\.\\d+\\.\\d+\\.${id}\\.cpuprofile$`)),
);

const { child, ended, until } = start(
  "--cpu-prof",
  `--cpu-prof-dir=${root}/signal`,
  "--cpu-prof-name=p",
  "profiled.ts",
  "stay",
);
await until("stdout", /burnt/);
child.kill("SIGINT");
assert.equal((await ended).signal, "SIGINT");
checkProfiles("signal", [/^1\.p$/, /^2\.p$/, /^3\.p$/, /^p$/]);

// Waiting for events is no work.
await run("--cpu-prof", `--cpu-prof-dir=${root}`, "--cpu-prof-name=idle", "-e", "setTimeout(() => {}, 500)");
const { nodes } = JSON.parse(readFileSync(join(root, "idle"), "utf8"));
const idle = nodes.filter(({ id, callFrame }) => callFrame.functionName === "(idle)" && nodes[0].children.includes(id));
assert.ok(idle.some(({ hitCount }) => hitCount > 0));
assert.ok(!nodes.some(({ callFrame }) => callFrame.functionName === "loopWait"));

const refused = await run("--cpu-prof", "--cpu-prof-dir", "/dev/null/below", "profiled.ts");
assert.deepEqual([refused.code, refused.stdout], [1, ""]);
assert.match(refused.stderr, /cannot make \/dev\/null\/below/);
rmSync(root, { recursive: true });
console.log("ok");
