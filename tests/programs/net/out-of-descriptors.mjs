// A server with no descriptor to spare neither spins nor fails, and serves those who waited once it has one.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";

const program = `${import.meta.dirname}/fixtures/no-descriptors.mjs`;
const script = 'ulimit -n 64 && exec "$0" "$1"';
const { status, stderr } = spawnSync("sh", ["-c", script, process.execPath, program], { encoding: "utf8" });
assert.equal(status, 0, stderr);
console.log("ok");
