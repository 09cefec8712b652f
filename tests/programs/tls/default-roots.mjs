import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import tls from "node:tls";
import { promisify } from "node:util";
import { certificates, connect, listen, pem } from "./fixtures/support.mjs";

const place = await listen(tls.createServer(certificates.server, (socket) => socket.end()));
const folder = fs.mkdtempSync(`${os.tmpdir()}/weft-roots-`);
process.on("exit", () => fs.rmSync(folder, { recursive: true }));
const file = `${folder}/root.pem`;
fs.writeFileSync(file, `\ufeff${pem("root").replaceAll("\n", "\r\n")}`);
fs.writeFileSync(`${folder}/system.pem`, pem("root"));

const client = `const socket = require("tls").connect(${JSON.stringify(place)}, () => console.log(socket.authorized));
  socket.on("error", (error) => console.log(error.code)).resume();`;
const run = (env) => promisify(execFile)(process.execPath, ["-e", client], { env: { ...process.env, ...env } });

assert.equal((await run({ NODE_EXTRA_CA_CERTS: file })).stdout, "true\n");
assert.equal((await run({ SSL_CERT_FILE: `${folder}/system.pem`, NODE_USE_SYSTEM_CA: "1" })).stdout, "true\n");
const missing = await run({ NODE_EXTRA_CA_CERTS: `${folder}/missing` });
assert.equal(missing.stdout, "UNABLE_TO_VERIFY_LEAF_SIGNATURE\n");
assert.match(missing.stderr, /Ignoring extra certs from `.*missing`/);
const insecure = await run({ NODE_TLS_REJECT_UNAUTHORIZED: "0" });
assert.equal(insecure.stdout, "false\n");
assert.match(insecure.stderr, /insecure/);

tls.setDefaultCACertificates([pem("root")]);
assert.deepEqual(
  tls.getCACertificates().map((text) => text.trim()),
  [pem("root").trim()],
);
(await connect(place)).end().resume();
await assert.rejects(connect({ ...place, ca: pem("narrow") }), /certificate/);
console.log("ok");
