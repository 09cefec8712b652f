import assert from "node:assert/strict";
import { once } from "node:events";
import https from "node:https";
import { text } from "node:stream/consumers";
import tls from "node:tls";
import { Worker } from "node:worker_threads";
import { certificates, listen, pem } from "./fixtures/support.mjs";

const server = https.createServer(certificates.server, async (request, response) => {
  if (request.url === "/codings") response.end(request.headers["accept-encoding"]);
  else if (request.url !== "/hang") response.end(`${request.socket.servername} ${await text(request)}`);
});
let connections = 0;
server.on("secureConnection", () => connections++);
const { port } = await listen(server);
const url = `https://localhost:${port}/`;
const ca = pem("root");
const post = async (options) =>
  text((await once(https.request(url, { method: "POST", ...options }).end("a"), "response"))[0]);

assert.deepEqual([await post({ ca }), await post({ ca }), connections], ["localhost a", "localhost a", 1]);

// A pooled connection never serves a request that would not have trusted it.
const untrusted = { code: "UNABLE_TO_VERIFY_LEAF_SIGNATURE" };
await post({ rejectUnauthorized: false });
await post({ secureContext: tls.createSecureContext({ ca }) });
await assert.rejects(post(), untrusted);
await assert.rejects(post({ ca, checkServerIdentity: () => new Error("not pinned") }), /not pinned/);

await assert.rejects(fetch(url), (error) => error.message === "fetch failed" && error.cause.code === untrusted.code);
tls.setDefaultCACertificates([ca]);
assert.equal(await (await fetch(url, { method: "PUT", body: "b" })).text(), "localhost b");
assert.equal(await (await fetch(`https://127.0.0.1:${port}`)).text(), "false ");
assert.equal(await (await fetch(`${url}codings`)).text(), "br, gzip, deflate");

// Terminating a worker closes its connection.
const code = `require("https").get("${url}hang", { ca: require("worker_threads").workerData })`;
const worker = new Worker(code, { eval: true, workerData: ca });
const [, response] = await once(server, "request");
await Promise.all([once(response, "close"), worker.terminate()]);
server.close();
console.log("ok");
