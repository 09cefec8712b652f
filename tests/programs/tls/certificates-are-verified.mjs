import assert from "node:assert/strict";
import { once } from "node:events";
import tls from "node:tls";
import { certificates, connect, listen, pem } from "./fixtures/support.mjs";

/** "ok", or the code with which a client that trusts `ca` refuses a server that sends `chain`. */
async function outcome(chain, ca, options) {
  let received = 0;
  const server = tls.createServer({ key: certificates[chain[0]].key, cert: pem(...chain) }, (socket) =>
    socket.on("data", (data) => (received += data.length)),
  );
  const socket = tls.connect({ ...(await listen(server)), servername: "localhost", ca, ...options }).end("secret");
  const result = await once(socket.resume(), "close").then(
    () => "ok",
    (error) => error.code,
  );
  await once(server.close(), "close");
  assert.equal(received, result === "ok" ? 6 : 0, "nothing is sent to a server that is refused");
  return result;
}

const root = pem("root");
for (const [chain, ca, expected, options] of [
  [["server"], root, "ok"],
  [["server"], root, "ok", { servername: undefined }],
  [["server"], Buffer.from(`\ufeff${pem("narrow", "root").replaceAll("\n", "\r\n")}`), "ok"],
  [["deep", "intermediate"], [root], "ok"],
  [["deep"], pem("intermediate", "root"), "ok"],
  [["deep"], pem("intermediate"), "ok", { allowPartialTrustChain: true }],
  [["commonName"], root, "ok"],
  [["other"], root, "ok", { servername: "www.other.test" }],
  [["selfSigned"], pem("selfSigned"), "ok"],
  [["pinned"], pem("pinned"), "ok"],
  [["version1"], root, "ok"],
  [["server"], root, "ok", { ciphers: "SSLv3" }],

  [["selfSigned"], undefined, "DEPTH_ZERO_SELF_SIGNED_CERT"],
  [["selfSigned"], undefined, "DEPTH_ZERO_SELF_SIGNED_CERT", { rejectUnauthorized: undefined }],
  [["selfSigned"], undefined, "DEPTH_ZERO_SELF_SIGNED_CERT", { rejectUnauthorized: 0 }],
  [["selfSigned"], root, "DEPTH_ZERO_SELF_SIGNED_CERT"],
  [["server"], undefined, "UNABLE_TO_VERIFY_LEAF_SIGNATURE"],
  [["server"], [], "UNABLE_TO_VERIFY_LEAF_SIGNATURE"],
  [["server"], pem("server"), "UNABLE_TO_VERIFY_LEAF_SIGNATURE"],
  [["version1"], pem("narrow"), "UNABLE_TO_VERIFY_LEAF_SIGNATURE"],
  [["server", "root"], undefined, "SELF_SIGNED_CERT_IN_CHAIN"],
  [["deep"], root, "UNABLE_TO_VERIFY_LEAF_SIGNATURE"],
  [["deep", "intermediate"], undefined, "UNABLE_TO_GET_ISSUER_CERT_LOCALLY"],
  [["deep"], pem("intermediate"), "UNABLE_TO_GET_ISSUER_CERT"],
  [["expired"], root, "CERT_HAS_EXPIRED"],
  [["orphan"], pem("expiredRoot"), "CERT_HAS_EXPIRED"],
  [["early"], root, "CERT_NOT_YET_VALID"],
  [["clientOnly"], root, "INVALID_PURPOSE"],
  [["forged"], root, "CERT_SIGNATURE_FAILURE"],
  [["forged", "impostor"], root, "CERT_SIGNATURE_FAILURE"],
  [["forged1"], root, "CERT_SIGNATURE_FAILURE"],
  [["byLeaf", "other"], root, "INVALID_PURPOSE"],
  [["byPinned"], pem("pinned"), "INVALID_PURPOSE"],
  [["tooDeep", "surplus"], pem("shallow"), "PATH_LENGTH_EXCEEDED"],
  [["outside"], pem("narrow"), "UNSPECIFIED"],
  [["outsideByName"], pem("narrow"), "UNSPECIFIED", { servername: "www.elsewhere.test" }],
  [["other"], root, "ERR_TLS_CERT_ALTNAME_INVALID"],
  [["other"], root, "ERR_TLS_CERT_ALTNAME_INVALID", { servername: "a.b.other.test" }],
  [["selfSigned"], pem("selfSigned"), "ERR_TLS_CERT_ALTNAME_INVALID", { servername: undefined }],
  [["server"], root, "PIN", { checkServerIdentity: () => Object.assign(new Error("pin"), { code: "PIN" }) }],
]) {
  assert.equal(`${chain}: ${await outcome(chain, ca, options)}`, `${chain}: ${expected}`);
}

// A program may look at a peer that it does not trust.
const place = await listen(tls.createServer(certificates.selfSigned));
const socket = await connect({ ...place, rejectUnauthorized: false });
assert.deepEqual([socket.authorized, socket.authorizationError], [false, "DEPTH_ZERO_SELF_SIGNED_CERT"]);
const { subject, bits, exponent, ca } = socket.getPeerCertificate();
assert.deepEqual([subject.CN, bits, exponent, ca], ["localhost", 2048, "0x10001", true]);
socket.end();

// A name cannot smuggle in another.
const smuggler = { subject: {}, subjectaltname: 'DNS:"a.test\\u002c DNS:b.test"' };
assert.equal(tls.checkServerIdentity("b.test", smuggler).code, "ERR_TLS_CERT_ALTNAME_INVALID");
assert.equal(tls.checkServerIdentity("::1", { subjectaltname: "IP Address:0:0:0:0:0:0:0:1" }), undefined);

const mismatched = { cert: pem("server"), key: certificates.client.key };
assert.throws(() => tls.createSecureContext(mismatched), { code: "ERR_OSSL_X509_KEY_VALUES_MISMATCH" });
assert.throws(() => tls.createSecureContext({ cert: "server.pem" }), { code: "ERR_OSSL_PEM_NO_START_LINE" });
console.log("ok");
