const assert = require("node:assert/strict");

assert.equal(`${process}`, "[object process]");
assert.deepEqual(process.argv, [process.execPath, __filename]);
assert.equal(process.getBuiltinModule("assert/strict"), assert);
assert.equal(process.getBuiltinModule("no-such-module"), undefined);

process.env.WEFT_SAMPLE = 1;
assert.equal({ ...process.env }.WEFT_SAMPLE, "1");
delete process.env.WEFT_SAMPLE;
assert.equal("WEFT_SAMPLE" in process.env, false);
assert.throws(() => (process.env[Symbol("name")] = ""), TypeError);

process.chdir("/");
assert.equal(process.cwd(), "/");
assert.throws(() => process.chdir(__filename), { code: "ENOTDIR" });
process.umask("027");
assert.equal(process.umask(), 0o27);
assert.ok(process.memoryUsage().rss > process.memoryUsage().heapUsed);
assert.throws(() => process.cpuUsage({ user: -1, system: 0 }), RangeError);

const alive = setInterval(() => {}, 1000);
process.once("SIGUSR2", (name) => {
  assert.equal(name, "SIGUSR2");
  clearInterval(alive);
  console.log("ok");
});
process.kill(process.pid, "SIGUSR2");
