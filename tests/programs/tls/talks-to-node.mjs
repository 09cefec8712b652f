import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { buffer, text } from "node:stream/consumers";
import tls from "node:tls";
import { certificates, connect, listen, pem } from "./fixtures/support.mjs";

const peer = (options) =>
  spawn("node", [`${import.meta.dirname}/fixtures/peer.mjs`, JSON.stringify(options)], {
    stdio: ["pipe", "pipe", "inherit"],
  });
const ca = pem("root");
const large = Buffer.alloc(3_000_000, "0123456789abcdefg");

const node = peer({ ...certificates.server, ca, requestCert: true, ALPNProtocols: ["b", "a"] });
const place = { host: "127.0.0.1", port: Number(await once(node.stdout, "data")), servername: "localhost", ca };
for (const [maxVersion, ciphers] of [
  ["TLSv1.3", "TLS_CHACHA20_POLY1305_SHA256"],
  ["TLSv1.2", "ECDHE-ECDSA-AES256-GCM-SHA384"],
]) {
  const socket = await connect({ ...place, ...certificates.client, maxVersion, ciphers, ALPNProtocols: ["a", "b"] });
  assert.deepEqual([socket.getProtocol(), socket.getCipher().name, socket.alpnProtocol], [maxVersion, ciphers, "b"]);
  const leaf = socket.getPeerCertificate(true);
  assert.deepEqual({ ...leaf.subject }, { O: "Weft", CN: "localhost" });
  assert.equal(leaf.subjectaltname, "DNS:localhost, IP Address:127.0.0.1");
  assert.deepEqual([leaf.valid_to, leaf.nistCurve], ["Jan  1 00:00:00 2120 GMT", "P-256"]);
  assert.equal(leaf.raw.toString("base64"), pem("server").replace(/-----.*|\n/g, ""));
  assert.equal(leaf.issuerCertificate.issuerCertificate.subject.CN, "Root");
  assert.ok((await buffer(socket.end(large))).equals(Buffer.concat([Buffer.from("Client localhost "), large])));
}
await assert.rejects(text(await connect(place)), { code: "ERR_SSL_TLSV13_ALERT_CERTIFICATE_REQUIRED" });
await assert.rejects(connect({ ...place, ALPNProtocols: ["c"] }), { code: /ALERT_NO_APPLICATION_PROTOCOL$/ });
node.stdin.end();

const options = { ...certificates.version1, ca, requestCert: true, ALPNProtocols: ["a"] };
const ours = await listen(tls.createServer(options, (socket) => socket.pipe(socket)));
for (const maxVersion of ["TLSv1.3", "TLSv1.2"]) {
  const client = peer({ ...place, ...ours, ...certificates.client, maxVersion, ALPNProtocols: ["a"] });
  assert.equal(await text(client.stdout), `${maxVersion} a`);
}
console.log("ok");
