// The client and its agent.
import assert from "node:assert/strict";
import { AsyncLocalStorage } from "node:async_hooks";
import { once } from "node:events";
import http from "node:http";
import { duplexPair } from "node:stream";
import { complete, HOST, serve, turn } from "./fixtures/support.mjs";

const storage = new AsyncLocalStorage();
const echoPort = (request, response) => response.end(`${request.socket.remotePort}`);

{
  // Twenty requests share two sockets, and each hears back in its own async context.
  await using site = await serve(echoPort);
  const agent = new http.Agent({ keepAlive: true, maxSockets: 2 });
  const ask = (index) => {
    const request = site.request({ agent }).on("response", () => assert.equal(storage.getStore(), index));
    return complete(request);
  };
  const replies = await Promise.all(Array.from({ length: 20 }, (_, index) => storage.run(index, ask, index)));
  assert.equal(new Set(replies.map(({ body }) => body)).size, 2);
  await turn();
  const free = Object.values(agent.freeSockets).flat();
  assert.deepEqual([free.length, Object.keys(agent.sockets)], [2, []]);

  site.server.closeIdleConnections();
  await Promise.all(free.map((socket) => once(socket, "close")));
  assert.deepEqual([agent.totalSocketCount, Object.keys(agent.freeSockets)], [0, []]);
}
{
  // An idle socket to one origin makes way for another.
  await using one = await serve(echoPort);
  await using other = await serve(echoPort);
  const agent = new http.Agent({ keepAlive: true, maxTotalSockets: 1 });
  for (const site of [one, other, one]) await complete(site.request({ agent }));
  assert.equal(agent.totalSocketCount, 1);
}
{
  // What comes while a socket is idle is not the answer to the next request.
  await using site = await serve(echoPort);
  const agent = new http.Agent({ keepAlive: true });
  const request = site.request({ agent });
  const [[inside]] = await Promise.all([once(site.server, "connection"), complete(request)]);
  await turn();
  inside.write("HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nstale");
  await once(request.socket, "close");
  assert.match((await complete(site.request({ agent }))).body, /^\d+$/);
}
{
  await using site = await serve(({ method, url, headers }, response) => {
    storage.enterWith(storage.getStore() ?? url);
    response.end(JSON.stringify([method, storage.getStore(), headers.host, headers.authorization]));
  });
  for (const path of ["/a?b", "/c"]) {
    const { body } = await complete(http.request(`http://me:p%40ss@${HOST}:${site.port}${path}#d`, { method: "put" }));
    assert.deepEqual(JSON.parse(body), ["PUT", path, `${HOST}:${site.port}`, `Basic ${btoa("me:p@ss")}`]);
  }
}

function answer(wire) {
  const [near, far] = duplexPair();
  far.once("data", () => far.end(wire));
  return complete(http.request({ createConnection: () => near }));
}
const OK = "HTTP/1.1 200 OK\r\n";
assert.equal((await answer("HTTP/1.0 200 OK\r\n\r\nuntil the end")).body, "until the end");
assert.equal((await answer(`HTTP/1.1 102 Wait\r\n\r\n${OK}Content-Length: 1\r\n\r\na${OK}\r\n`)).body, "a");
assert.equal((await answer("HTTP/1.1 304\r\nContent-Length: 9\r\n\r\n")).statusMessage, "");
await assert.rejects(answer("SSH-2.0\r\n"), { code: "HPE_INVALID_CONSTANT", bytesParsed: 0 });
await assert.rejects(answer(`${OK}A: ${"a".repeat(17_000)}`), { code: "HPE_HEADER_OVERFLOW", bytesParsed: 17_020 });
await assert.rejects(answer(`${OK}Content-Length: 1\r\nContent-Length: 2\r\n\r\n`), {
  code: "HPE_UNEXPECTED_CONTENT_LENGTH",
});
console.log("ok");
