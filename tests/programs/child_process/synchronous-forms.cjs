const assert = require("node:assert/strict");
const { execFileSync, execSync, spawnSync } = require("node:child_process");

assert.equal(execFileSync("printf", ["%s", "$HOME; *"], { encoding: "utf8" }), "$HOME; *");
assert.equal(`${execSync('echo "$A$(pwd)"', { cwd: "/", env: { A: 1 } })}`, "1/\n");
assert.throws(() => execSync("echo no >&2; exit 3", { stdio: "pipe" }), {
  status: 3,
  message: /^Command failed.*\nno\n$/,
});

const input = Buffer.alloc(1 << 21, "abc");
assert.ok(spawnSync("cat", { input, maxBuffer: Infinity }).stdout.equals(input));
assert.equal(spawnSync("yes").error.code, "ENOBUFS");
assert.equal(spawnSync("weft-no-such-program").error.code, "ENOENT");
for (const stdio of ["pipe", "ignore"]) {
  const { error, signal, status } = spawnSync("sleep", ["600"], { stdio, timeout: 10, killSignal: "SIGKILL" });
  assert.deepEqual([error.code, signal, status], ["ETIMEDOUT", "SIGKILL", null]);
}
console.log("ok");
