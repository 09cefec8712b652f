import assert from "node:assert/strict";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import zlib from "node:zlib";
import { serve } from "./fixtures/serve.mjs";

const long = "weft ".repeat(100_000);
const CODED = {
  gzip: zlib.gzipSync(long),
  deflate: zlib.deflateSync(long),
  Deflate: zlib.deflateRawSync(long),
  "deflate, gzip": zlib.gzipSync(zlib.deflateSync(long)),
  br: zlib.brotliCompressSync(long),
  "br, gzip": zlib.gzipSync(zlib.brotliCompressSync(long)),
  unknown: long,
};
const FAULTY = { "x-gzip": "not gzip", BR: Buffer.alloc(9, 255), Br: CODED.br.subarray(0, 1), zstd: "" };

async function handle(request, response) {
  const { method, url, headers } = request;
  const { status, to, coding } = Object.fromEntries(new URL(url, "http://localhost").searchParams);
  const body = await text(request).catch(() => "");
  if (url === "/hang-up") request.socket.destroy();
  else if (url === "/short") response.writeHead(200, { "content-length": 9 }).write("a", () => request.socket.end());
  else if (status) response.writeHead(+status, { location: to ?? url }).end("moved");
  else if (coding) response.writeHead(200, { "content-encoding": coding }).end(CODED[coding] ?? FAULTY[coding]);
  else response.setHeader("set-cookie", ["a", "b"]).end(JSON.stringify({ method, url, headers, body }));
}
const [here, there] = [await serve(handle), await serve(handle)];
const seen = async (path, init) => (await fetch(here.url + path, init)).json();
const fails = (promise, cause) =>
  assert.rejects(promise, (error) => {
    assert.deepEqual([error.name, error.message], ["TypeError", "fetch failed"]);
    assert.match(`${error.cause.code} ${error.cause.message}`, cause);
    return true;
  });

const response = await fetch(`${here.url}/é?q#fragment`, { method: "POST", body: "é", headers: { host: "other" } });
assert.deepEqual([response.statusText, response.url], ["OK", `${here.url}/%C3%A9?q`]);
assert.deepEqual(response.headers.getSetCookie(), ["a", "b"]);
const { url, headers, body } = await response.json();
assert.deepEqual([url, body, headers["content-length"], `http://${headers.host}`], ["/%C3%A9?q", "é", "2", here.url]);
assert.equal((await fetch(here.url, { method: "HEAD" })).body, null);
assert.equal((await seen("/", { method: "DELETE", body: new Blob(["a"]).stream(), duplex: "half" })).body, "a");
assert.equal((await seen("/", { referrer: "http://localhost/private" })).headers.referer, "http://localhost/");
await fails(seen("/", { method: "PUT", body: "ab", headers: { "content-length": 3 } }), /LENGTH_MISMATCH/);
await fails(seen("/", { headers: { "transfer-encoding": "chunked" } }), /transfer-encoding/);

const secrets = { authorization: "a", cookie: "b", "x-kept": "c" };
for (const [status, method] of [
  [301, "GET"],
  [302, "GET"],
  [303, "GET"],
  [307, "POST"],
  [308, "POST"],
]) {
  const init = { method: "POST", body: "a", headers: secrets };
  const near = await seen(`/?status=${status}&to=/next`, init);
  assert.deepEqual([near.method, near.body, near.headers.authorization], [method, method === "GET" ? "" : "a", "a"]);
  assert.equal("content-type" in near.headers, method === "POST");
  const far = await seen(`/?status=${status}&to=${there.url}`, init);
  assert.deepEqual(
    Object.keys(secrets).filter((name) => name in far.headers),
    ["x-kept"],
  );
}
const moved = await fetch(`${here.url}/?status=302&to=${there.url}/a`);
assert.deepEqual([moved.redirected, moved.url], [true, `${there.url}/a`]);
assert.equal(await (await fetch(`${here.url}/?status=302`, { redirect: "manual" })).text(), "moved");
await fails(seen("/?status=302", { redirect: "error" }), /unexpected redirect/);
await fails(seen("/?status=302"), /redirect count exceeded/);
await fails(seen("/?status=302&to=data:,a"), /scheme/);
await fails(seen("/?status=307&to=/", { method: "PUT", body: new Blob(["a"]).stream(), duplex: "half" }), /./);

const decoded = async (coding, init) => (await fetch(`${here.url}/?coding=${coding}`, init)).text();
for (const coding of Object.keys(CODED)) assert.ok((await decoded(coding)) === long, coding);
await assert.rejects(decoded("x-gzip"), (error) => error.cause.code === "Z_DATA_ERROR");
await assert.rejects(decoded("BR"), (error) => error.cause.code.startsWith("ERR__ERROR_FORMAT"));
assert.equal(await decoded("Br"), "", "data that stops short gives what it has");
await fails(decoded("zstd"), /zstd is not supported/);
const digest = Buffer.from(await crypto.subtle.digest("SHA-256", Buffer.from(long))).toString("base64");
assert.ok((await decoded("gzip", { integrity: `sha256-${digest}` })) === long);
await fails(decoded("gzip", { integrity: `sha256-${digest} sha512-${digest}` }), /integrity/);

await fails(seen("/hang-up"), /ECONNRESET|other side closed/);
await assert.rejects(seen("/short"), { name: "TypeError", message: "terminated" });
const gone = await serve(handle);
await once(gone.close(), "close");
await fails(fetch(gone.url), /ECONNREFUSED/);
console.log("ok");
