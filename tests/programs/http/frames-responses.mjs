// What a server puts on the wire.
import assert from "node:assert/strict";
import { ServerResponse } from "node:http";
import { CLOSE, get, serve, turn } from "./fixtures/support.mjs";

const routes = {
  "/text": (response) => response.end("hello"),
  "/wide": (response) => response.end("héllo"),
  "/hex": (response) => response.end("6869", "hex"),
  "/bytes": (response) => response.setHeader("X-Name", "é").end(Uint8Array.of(255, 0)),
  "/empty": (response) => response.writeHead(204).end("dropped"),
  "/fields": (response) =>
    response
      .setHeader("A", "old")
      .appendHeader("Set-Cookie", "a=1")
      .appendHeader("set-cookie", "b=2")
      .writeHead(201, "Made", { a: 1, "Content-Length": 0 })
      .end(),
  async "/chunks"(response) {
    for (const chunk of ["é", "", Buffer.from("0123456789abcdef")]) {
      response.write(chunk);
      await turn();
    }
    response.addTrailers({ Sum: 18 });
    response.end("!");
  },
  "/hints"(response) {
    response.writeEarlyHints({ link: ["</a.css>; rel=preload", "</b.js>"] });
    response.end();
  },
};
await using site = await serve((request, response) => routes[request.url](response));

const OK = "HTTP/1.1 200 OK\r\n";
const expected = {
  "/text": `${OK}${CLOSE}Content-Length: 5\r\n\r\nhello`,
  "/wide": `${OK}${CLOSE}Content-Length: 6\r\n\r\nh\xc3\xa9llo`,
  "/hex": `${OK}${CLOSE}Content-Length: 2\r\n\r\nhi`,
  "/bytes": `${OK}X-Name: \xe9\r\n${CLOSE}Content-Length: 2\r\n\r\n\xff\0`,
  "/empty": `HTTP/1.1 204 No Content\r\n${CLOSE}\r\n`,
  "/fields": `HTTP/1.1 201 Made\r\na: 1\r\nSet-Cookie: a=1\r\nSet-Cookie: b=2\r\nContent-Length: 0\r\n${CLOSE}\r\n`,
  "/chunks":
    `${OK}${CLOSE}Transfer-Encoding: chunked\r\n\r\n` +
    "2\r\n\xc3\xa9\r\n10\r\n0123456789abcdef\r\n1\r\n!\r\n0\r\nSum: 18\r\n\r\n",
  "/hints": `HTTP/1.1 103 Early Hints\r\nLink: </a.css>; rel=preload, </b.js>\r\n\r\n${OK}${CLOSE}Content-Length: 0\r\n\r\n`,
};
for (const [path, wire] of Object.entries(expected)) assert.equal(await site.raw(get(path, CLOSE)), wire);

assert.equal(await site.raw(`HEAD /text HTTP/1.1\r\nHost: a\r\n${CLOSE}\r\n`), `${OK}${CLOSE}\r\n`);
// HTTP/1.0 has no chunks, so only closing can end this body.
assert.equal(
  await site.raw("GET /chunks HTTP/1.0\r\nConnection: keep-alive\r\n\r\n"),
  `${OK}${CLOSE}\r\n\xc3\xa90123456789abcdef!`,
);

// Packages that stand in for a connection, such as Fastify's `inject`, ask whether there is a body.
const alone = (method) => new ServerResponse({ method, httpVersionMajor: 1, httpVersionMinor: 1 });
const hasBody = [alone("GET"), alone("HEAD"), alone("GET").writeHead(204)].map((response) => response._hasBody);
assert.deepEqual(hasBody, [true, false, false]);
assert.deepEqual([alone("GET").writeHead(200)._headerSent, alone("GET").end()._headerSent], [false, true]);

site.server.maxRequestsPerSocket = 2;
const [first, second, third] = (await site.raw(get("/text").repeat(2) + get("/text", CLOSE))).split(/(?=HTTP\/1)/);
assert.match(first, /Connection: keep-alive\r\nKeep-Alive: timeout=5, max=2\r\n/);
assert.match(second, /Connection: close/);
assert.match(third, /^HTTP\/1.1 503/);
console.log("ok");
