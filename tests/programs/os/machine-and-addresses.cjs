const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const net = require("node:net");
const os = require("node:os");

assert.equal(`${os.type()} ${os.release()} ${os.machine()}\n`, execFileSync("uname", ["-srm"], { encoding: "utf8" }));
assert.ok(os.cpus().length >= os.availableParallelism());
assert.ok(os.totalmem() > os.freemem());
process.env.TMPDIR = "/somewhere/";
assert.equal(`${os.tmpdir}`, "/somewhere");
for (const { address, family } of Object.values(os.networkInterfaces()).flat()) {
  assert.equal(`IPv${net.isIP(address)}`, family);
}

const addresses = {
  "1.2.3.4": 4,
  "01.2.3.4": 0,
  "1.2.3.256": 0,
  "::": 6,
  "::ffff:1.2.3.4": 6,
  "fe80::1%lo": 6,
  "1::2::3": 0,
  ":1": 0,
};
for (const [address, version] of Object.entries(addresses)) assert.equal(net.isIP(address), version, address);
console.log("ok");
