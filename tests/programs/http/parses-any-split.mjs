// However the bytes are cut up, a server on a plain duplex stream reads the same requests.
import assert from "node:assert/strict";
import { createServer } from "node:http";
import { Duplex } from "node:stream";
import { text } from "node:stream/consumers";
import { get, turn } from "./fixtures/support.mjs";

async function parse(pieces, count, options = {}) {
  const seen = [];
  const { promise, resolve, reject } = Promise.withResolvers();
  const server = createServer(options, async (request, response) => {
    const entry = { url: request.url, headers: request.headers };
    const last = seen.push(entry) === count;
    Object.assign(entry, { body: await text(request), trailers: request.trailers });
    response.end(last ? resolve : undefined);
  });
  const socket = new Duplex({ read() {}, write: (_chunk, _encoding, done) => done() });
  server.on("clientError", reject).emit("connection", socket);
  await turn();
  for (const piece of pieces) socket.push(piece, "latin1");
  await promise;
  socket.destroy();
  return seen;
}

const wire =
  get(
    "/a?b",
    "Cookie: a\r\ncookie:b\r\nX: \t1 \r\nX:\r\nETag: 1\r\nETag: 2\r\nSet-Cookie: c\r\nConstructor: \xe9\r\n",
  ) +
  "\r\nPUT /sized HTTP/1.1\r\nHost: a\r\nContent-Length: 6\r\n\r\n\r\n\r\nab" +
  'POST /chunked HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: Chunked\r\n\r\nA;x="y"\r\n0123456789\r\n1\r\n\n\r\n0\r\nT: 1\r\n\r\n' +
  "POST /none HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n";
const entry = (url, headers, body, trailers = {}) => ({ url, headers: { host: "a", ...headers }, body, trailers });
const expected = [
  entry("/a?b", { cookie: "a; b", x: "1, ", etag: "1", "set-cookie": ["c"], constructor: "é" }, ""),
  entry("/sized", { "content-length": "6" }, "\r\n\r\nab"),
  entry("/chunked", { "transfer-encoding": "Chunked" }, "0123456789\n", { t: "1" }),
  entry("/none", { "transfer-encoding": "chunked" }, ""),
];

assert.deepEqual(await parse(wire, 4), expected);
for (let cut = 1; cut < wire.length; cut++) {
  assert.deepEqual(await parse([wire.slice(0, cut), wire.slice(cut)], 4), expected, `cut at ${cut}`);
}

// Parsing this anew for each piece would scan 500 GB.
const value = "v".repeat(4_000_000);
const [{ headers }] = await parse(get("/", `A: ${value}\r\n`).match(/.{1,16}/gs), 1, { maxHeaderSize: 1 << 22 });
assert.ok(headers.a === value);
console.log("ok");
