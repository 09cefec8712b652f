import assert from "node:assert/strict";
import { once } from "node:events";
import tls from "node:tls";
import { certificates, connect, listen, pem } from "./fixtures/support.mjs";

const server = tls.createServer(certificates.server);
const place = await listen(server);

// The longest that each version allows, and then one byte more.
for (const [maxVersion, longest, tooLong] of [
  ["TLSv1.2", ["x".repeat(250), Buffer.alloc(65535)], ["x", new Uint16Array(32768)]],
  ["TLSv1.3", ["x".repeat(249), Buffer.alloc(65536)], ["é".repeat(125)]],
]) {
  const accepted = once(server, "secureConnection");
  const client = await connect({ ...place, ca: pem("root"), maxVersion });
  const [peer] = await accepted;
  const material = client.exportKeyingMaterial(32, ...longest);
  assert.equal(material.length, 32);
  assert.deepEqual(peer.exportKeyingMaterial(32, ...longest), material);
  assert.notDeepEqual(peer.exportKeyingMaterial(32, longest[0]), material);
  assert.throws(() => client.exportKeyingMaterial(32, ...tooLong), { code: "ERR_OUT_OF_RANGE" });
  peer.resume();
  await once(client.resume().end(), "close");
}
console.log("ok");
