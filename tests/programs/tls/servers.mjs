import assert from "node:assert/strict";
import { once } from "node:events";
import net from "node:net";
import { text } from "node:stream/consumers";
import tls from "node:tls";
import { certificates, connect, listen, pem } from "./fixtures/support.mjs";

const ca = pem("root");
const greet = (socket) => socket.end(`${socket.authorized} ${socket.authorizationError}`);

// Only a client with a good certificate is served, unless the program wants to decide.
const strict = tls.createServer({ ...certificates.server, ca, requestCert: true }, greet);
const lenient = tls.createServer({ ...certificates.server, ca, requestCert: true, rejectUnauthorized: false }, greet);
const [strictPlace, lenientPlace] = [await listen(strict), await listen(lenient)];
const ask = async (place, name) => text(await connect({ ...place, ca, ...certificates[name] }));
assert.equal(await ask(strictPlace, "client"), "true null");
for (const [name, code] of [
  ["none", "UNABLE_TO_GET_ISSUER_CERT"],
  ["selfSigned", "DEPTH_ZERO_SELF_SIGNED_CERT"],
  ["server", "INVALID_PURPOSE"],
  ["expired", "CERT_HAS_EXPIRED"],
]) {
  assert.equal(await ask(lenientPlace, name), `false ${code}`);
  const refused = once(strict, "tlsClientError");
  assert.equal(await ask(strictPlace, name).catch(() => ""), "");
  await refused;
}

// The name chooses the certificate. Intermediates may be given as `ca`.
const named = tls.createServer({ ...certificates.deep, ca: pem("intermediate"), handshakeTimeout: 60_000 }, greet);
named.addContext("*.other.test", certificates.other);
const place = await listen(named);
for (const servername of ["localhost", "www.other.test"]) await text(await connect({ ...place, ca, servername }));

// What is not TLS costs only its own connection.
const failed = once(named, "tlsClientError");
net
  .connect(place)
  .on("error", () => {})
  .end("GET / HTTP/1.1\r\n\r\n")
  .resume();
assert.match((await failed)[0].code, /^ERR_SSL_/);
await text(await connect({ ...place, ca }));

const impatient = tls.createServer({ ...certificates.server, handshakeTimeout: 1 });
const silent = net.connect(await listen(impatient));
assert.equal((await once(impatient, "tlsClientError"))[0].code, "ERR_TLS_HANDSHAKE_TIMEOUT");
silent.destroy();

const plain = await listen(net.createServer((socket) => socket.resume().end("HTTP/1.1 400 Bad Request\r\n\r\n")));
await assert.rejects(connect(plain), { code: "ERR_SSL_WRONG_VERSION_NUMBER" });
await assert.rejects(connect(await listen(net.createServer((socket) => socket.resume().end()))), {
  code: "ECONNRESET",
});
console.log("ok");
