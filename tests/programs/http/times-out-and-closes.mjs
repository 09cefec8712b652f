// Slow and vanished peers, and shutting down.
import assert from "node:assert/strict";
import { once } from "node:events";
import { Agent } from "node:http";
import { text } from "node:stream/consumers";
import { CLOSE, complete, get, readAll, serve } from "./fixtures/support.mjs";

const TIMEOUT = `HTTP/1.1 408 Request Timeout\r\n${CLOSE}\r\n`;
const PARTIAL = "PUT / HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\nsome";
const closed = (emitter) => new Promise((resolve) => emitter.on("close", resolve));

{
  await using site = await serve({ headersTimeout: 20, requestTimeout: 40, connectionsCheckingInterval: 5 }, () => {});
  for (const sent of ["", "GET / HT", PARTIAL]) assert.equal(await site.raw(sent), TIMEOUT);
  const dripping = site.connect();
  dripping.write("GET / HTTP/1.1\r\nA: ");
  const timer = setInterval(() => dripping.write("a"), 2);
  await readAll(dripping);
  clearInterval(timer);
}
{
  await using site = await serve({ keepAliveTimeout: 10, keepAliveTimeoutBuffer: 0 }, (request, response) =>
    setTimeout(() => response.end(request.url), request.url === "/slow" ? 50 : 0),
  );
  assert.match(await site.raw(get("/quick") + get("/slow")), /keep-alive.*\/quick.*\/slow$/s);
}
{
  await using site = await serve(() => {});
  site.server.timeout = 10;
  assert.equal(await site.raw(get("/")), "");
}
{
  await using site = await serve();
  const socket = site.connect();
  socket.write(PARTIAL);
  const [request, response] = await once(site.server, "request");
  const { signal } = request;
  socket.resetAndDestroy();
  await Promise.all([assert.rejects(text(request), { code: "ECONNRESET", message: "aborted" }), closed(response)]);
  assert.deepEqual([request.complete, signal.aborted, response.writableFinished], [false, true, false]);
  assert.equal((await new Promise((resolve) => response.write("late", resolve))).code, "ERR_STREAM_DESTROYED");
}
{
  // A client that stalls, one that never reads and one that vanishes cost a connection beside them nothing.
  await using site = await serve((request, response) => {
    if (request.url === "/large") response.end(Buffer.alloc(32 << 20));
    else request.resume().on("end", () => response.end("fine"));
  });
  const agent = new Agent({ keepAlive: true });
  await complete(site.request({ agent }));
  const servedBeside = async () => {
    const beside = site.request({ agent });
    assert.deepEqual([(await complete(beside)).body, beside.reusedSocket], ["fine", true]);
  };
  for (const sent of [PARTIAL, get("/large")]) {
    const socket = site.connect().pause();
    socket.write(sent);
    const [, response] = await once(site.server, "request");
    await servedBeside();
    assert.equal(response.writableFinished, false);
    socket.resetAndDestroy();
    await closed(response);
    await servedBeside();
  }
}
{
  await using site = await serve((request, response) => {
    if (request.url === "/drop") request.socket.destroy();
    if (request.url === "/cut") response.write("some", () => response.destroy());
  });
  await assert.rejects(complete(site.request({ path: "/drop" })), { code: "ECONNRESET", message: "socket hang up" });
  await assert.rejects(complete(site.request({ path: "/cut" })), { code: "ECONNRESET", message: "aborted" });
  for (const signal of [AbortSignal.abort(), AbortSignal.timeout(10)]) {
    await assert.rejects(complete(site.request({ signal })), { name: "AbortError" });
  }
  const slow = site.request({ timeout: 10 }).on("timeout", () => slow.destroy(new Error("too slow")));
  await assert.rejects(complete(slow), { message: "too slow" });
}
{
  // `close` ends idle connections and waits for busy ones, even one whose own handler calls it.
  await using site = await serve((request, response) => {
    if (request.url === "/stop") site.server.close();
    if (request.url !== "/hang") response.end(request.url);
  });
  const [idle, busy] = [site.connect(), site.connect()];
  idle.write(get("/"));
  await once(idle, "data");
  busy.write(get("/hang"));
  await once(site.server, "request");
  const [idleRest, busyRest] = [idle, busy].map(readAll);
  assert.equal((await complete(site.request({ path: "/stop" }))).body, "/stop");
  await idleRest;
  assert.equal(busy.destroyed, false);
  site.server.closeAllConnections();
  assert.equal(await busyRest, "");
}
console.log("ok");
