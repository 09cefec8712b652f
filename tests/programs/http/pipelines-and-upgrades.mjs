import assert from "node:assert/strict";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { CLOSE, complete, get, readAll, serve } from "./fixtures/support.mjs";

const UPGRADE = "Connection: Upgrade\r\nUpgrade: echo\r\n";
const bodies = (wire) => wire.match(/<\w+>/g).join("");

{
  // Answered last to first, and sent first to last.
  const waiting = [];
  await using site = await serve((request, response) => {
    if (waiting.unshift([request.url.slice(1), response]) < 3) return;
    for (const [name, each] of waiting) each.end(`<${name}>`);
  });
  assert.equal(bodies(await site.raw(get("/a") + get("/b") + get("/c", CLOSE))), "<a><b><c>");
}
{
  await using site = await serve((_, response) => response.end("<x>"));
  assert.equal(bodies(await site.raw(get("/").repeat(5000) + get("/", CLOSE))), "<x>".repeat(5001));
  assert.equal(bodies(await site.raw(get("/", UPGRADE + CLOSE))), "<x>", "with no listener, it is a plain request");
}
{
  // Responses that are owed when the protocol changes still go out.
  const owed = [];
  await using site = await serve((_, response) => owed.push(response));
  site.server.on("upgrade", (_, socket, head) => {
    owed[1].end("<b>", () => socket.end(head));
    owed[0].end("<a>");
  });
  assert.equal(bodies(await site.raw(`${get("/").repeat(2)}${get("/", UPGRADE)}<c>`)), "<a><b><c>");
}
for (const [event, options, answer] of [
  ["upgrade", { headers: { connection: "upgrade", upgrade: "echo" } }, `HTTP/1.1 101 Go\r\n${UPGRADE}`],
  ["connect", { method: "CONNECT", path: "tunnel:1" }, "HTTP/1.1 200 OK\r\n"],
]) {
  await using site = await serve(assert.fail);
  site.server.on(event, (_, socket) => {
    socket.write(`${answer}\r\nfirst `);
    socket.pipe(socket);
  });
  const [response, socket, head] = await once(site.request(options).end(), event);
  assert.equal(response.upgrade, true);
  assert.equal(head + (await text(socket.end("second"))), "first second");
}
{
  await using site = await serve((request, response) => request.pipe(response));
  const request = site.request({ method: "PUT", headers: { expect: "100-continue" } });
  await once(request, "continue");
  assert.equal((await complete(request, "body")).body, "body");
  assert.equal((await complete(site.request({ headers: { expect: "more" } }))).statusCode, 417);

  // The client may or may not send the body now, so the connection cannot go on.
  site.server.on("checkContinue", (_, response) => response.writeHead(413).end());
  assert.match(await site.raw(get("/", "Expect: 100-continue\r\nContent-Length: 9\r\n")), /413.*Connection: close/s);
}
{
  // A listener on the socket sees the same bytes as the parser.
  await using site = await serve((_, response) => response.end());
  const socket = site.connect();
  const [inside] = await once(site.server, "connection");
  const seen = readAll(inside);
  socket.resume().write(get("/", CLOSE));
  assert.equal(await seen, get("/", CLOSE));
}
console.log("ok");
