// Each gets Node's code and answer, and costs a connection beside it nothing.
import assert from "node:assert/strict";
import { Agent } from "node:http";
import { CLOSE, complete, get, serve } from "./fixtures/support.mjs";

const POST = "POST / HTTP/1.1\r\nHost: a\r\n";
const CHUNKED = `${POST}Transfer-Encoding: chunked\r\n\r\n`;
const cases = [
  ["\x16\x03\x01", "INVALID_METHOD"],
  ["get / HTTP/1.1\r\n\r\n", "INVALID_METHOD"],
  ["GET /\x01 HTTP/1.1\r\n\r\n", "INVALID_URL"],
  ["GET path HTTP/1.1\r\n\r\n", "INVALID_URL"],
  ["GET / HTTP/1.2\r\n\r\n", "INVALID_VERSION"],
  [`${POST}A : b\r\n\r\n`, "INVALID_HEADER_TOKEN"],
  [`${POST}A: b\r\n folded\r\n\r\n`, "INVALID_HEADER_TOKEN"],
  [`${POST}A: \0\r\n\r\n`, "INVALID_HEADER_TOKEN"],
  [`${POST}A: b\nContent-Length: 1\r\n\r\n`, "CR_EXPECTED"],
  [`${POST}A: b\rContent-Length: 1\r\n\r\n`, "LF_EXPECTED"],
  [`${POST}Content-Length: 1\r\nContent-Length: 1\r\n\r\n`, "UNEXPECTED_CONTENT_LENGTH"],
  ...["+1", "-1", "0x1", "1, 1", "", "9".repeat(30)].map((length) => [
    `${POST}Content-Length: ${length}\r\n\r\n`,
    "INVALID_CONTENT_LENGTH",
  ]),
  [`${POST}Content-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n`, "INVALID_TRANSFER_ENCODING"],
  [`${POST}Transfer-Encoding: chunked\r\nContent-Length: 1\r\n\r\n`, "INVALID_CONTENT_LENGTH"],
  ...["chunked, gzip", "xchunked", "chunked, chunked"].map((coding) => [
    `${POST}Transfer-Encoding: ${coding}\r\n\r\n`,
    "INVALID_TRANSFER_ENCODING",
  ]),
  ...["", "g", "1 ", "-1", "f".repeat(17)].map((size) => [`${CHUNKED}${size}\r\n`, "INVALID_CHUNK_SIZE"]),
  [`${CHUNKED}1;a\nb\r\n`, "CR_EXPECTED"],
  ...['"b', '"b\\"'].map((value) => [`${CHUNKED}1;a=${value}\r\n`, "STRICT"]),
  [`${CHUNKED}1\r\nab\r\n`, "STRICT"],
  [`${CHUNKED}0\r\nContent-Length: 1\r\n\r\n`, "INVALID_CONTENT_LENGTH"],
  [`${CHUNKED}1;${"a".repeat(17_000)}`, "CHUNK_EXTENSIONS_OVERFLOW", 413],
  [`${POST}A: ${"a".repeat(16_377)}\r\n\r\n`, "HEADER_OVERFLOW", 431],
  [`GET /${"a".repeat(17_000)}`, "HEADER_OVERFLOW", 431],
  [`${POST}${"A: b\r\n".repeat(1000)}\r\n`, "HEADER_OVERFLOW", 431],
  [`${CHUNKED}0\r\nA: ${"a".repeat(17_000)}`, "HEADER_OVERFLOW", 431],
];

await using site = await serve((request, response) => request.resume().on("end", () => response.end("fine")));
const agent = new Agent({ keepAlive: true });
await complete(site.request({ agent }));

for (const [bytes, code, status = 400] of cases) {
  const shown = JSON.stringify(bytes.slice(0, 100));
  assert.match(await site.raw(bytes), new RegExp(`^HTTP/1.1 ${status} .*\r\n${CLOSE}\r\n$`), shown);
  site.server.once("clientError", (error, socket) => socket.end(error.code).destroySoon());
  assert.equal(await site.raw(bytes), `HPE_${code}`, shown);
  const beside = site.request({ agent });
  assert.deepEqual([(await complete(beside)).body, beside.reusedSocket], ["fine", true]);
}

assert.match(await site.raw("GET / HTTP/1.1\r\n\r\n"), /^HTTP\/1.1 400/, "no Host");
assert.match(await site.raw(get("/", `${CLOSE}A: ${"a".repeat(16_361)}\r\n`)), /fine$/, "just within the limit");
assert.match(await site.raw(get("/", CLOSE + "A: b\r\n".repeat(998))), /fine$/, "as many fields as are allowed");

await using lenient = await serve({ insecureHTTPParser: true }, (request, response) => response.end(request.headers.a));
assert.ok((await lenient.raw(`GET / HTTP/1.1\nHost: a\nA: \x01b\r\n c\n${CLOSE}\n`)).endsWith("\r\n\x01b c"));
console.log("ok");
