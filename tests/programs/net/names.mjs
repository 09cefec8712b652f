// `dns.lookup` and `dns.lookupService`, for what the hosts file answers.
import assert from "node:assert/strict";
import dns from "node:dns";
import { promisify } from "node:util";

const loopback = { address: "127.0.0.1", family: 4 };

for (const lookup of [dns.promises.lookup, promisify(dns.lookup)]) {
  assert.deepEqual(await lookup("localhost", 4), loopback);
  assert.deepEqual((await lookup("localhost", { all: true, order: "ipv4first" }))[0], loopback);
  assert.deepEqual(await lookup("::1"), { address: "::1", family: 6 });
  await assert.rejects(async () => lookup("localhost", { hints: 1 }), { code: "ERR_INVALID_ARG_VALUE" });
  await assert.rejects(async () => lookup("localhost\0", 4), { code: "ERR_INVALID_ARG_VALUE" });
  await assert.rejects(async () => lookup("localhost", { family: 5 }), { code: "ERR_INVALID_ARG_VALUE" });
}
const answer = await new Promise((resolve) => dns.lookup("localhost", 4, (...args) => resolve(args)));
assert.deepEqual(answer, [null, "127.0.0.1", 4]);

const { hostname, service } = await dns.promises.lookupService("127.0.0.1", 65_001);
assert.deepEqual([(await dns.promises.lookup(hostname, 4)).address, service], ["127.0.0.1", "65001"]);
assert.throws(() => dns.lookupService("127.0.0.1", 65_536, assert.fail), { code: "ERR_SOCKET_BAD_PORT" });

dns.setDefaultResultOrder("ipv6first");
assert.equal(dns.promises.getDefaultResultOrder(), "ipv6first");
console.log("ok");
