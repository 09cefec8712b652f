// `SocketAddress` and `BlockList`. Nothing here opens a socket.
import assert from "node:assert/strict";
import { BlockList, SocketAddress } from "node:net";

const fields = (address) => [address.address, address.family, address.port];
assert.deepEqual(fields(new SocketAddress({ address: "2001:DB8:0::1", family: "IPv6" })), ["2001:db8::1", "ipv6", 0]);
assert.deepEqual(fields(structuredClone(SocketAddress.parse("[::1]:8000"))), ["::1", "ipv6", 8000]);
assert.equal(SocketAddress.parse("192.0.2.256"), undefined);
assert.throws(() => new SocketAddress({ address: "::1" }), { code: "ERR_INVALID_ADDRESS" });

let seed = 7;
const random = (limit) => (seed = (seed * 48271) % 0x7fffffff) % limit;
const at = (number) => `192.0.2.${number}`;

// A list, its copies and a plain set agree on every address.
for (let round = 0; round < 20; round++) {
  const list = new BlockList();
  const [single, start, network, bits] = [random(256), random(200), random(256), random(6)];
  const end = start + random(50);
  list.addAddress(at(single));
  list.addRange(at(start), at(end));
  list.addSubnet(at(network), 32 - bits);
  const parsed = new BlockList();
  parsed.fromJSON(JSON.stringify(list));
  for (const each of [list, parsed, structuredClone(list)]) {
    for (let n = 0; n < 256; n++) {
      const expected = n === single || (n >= start && n <= end) || n >> bits === network >> bits;
      assert.deepEqual([each.check(at(n)), each.check(`::ffff:${at(n)}`, "ipv6")], [expected, expected]);
    }
  }
  list.removeAddress(at(single));
  list.removeRange(at(start), at(end));
  list.removeCIDR(`${at(network)}/${32 - bits}`);
  assert.deepEqual([list.size, list.check(at(single)), list.check(at(start))], [0, false, false]);
}
console.log("ok");
