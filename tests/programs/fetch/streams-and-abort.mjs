// flags: --expose-gc
import assert from "node:assert/strict";
import { getEventListeners, once } from "node:events";
import { setImmediate } from "node:timers/promises";
import { serve } from "./fixtures/serve.mjs";

const server = await serve();
const alive = setInterval(() => {}, 1000);
const turns = async (count) => {
  while (count-- > 0) await setImmediate();
};
async function begin(init) {
  const fetching = fetch(server.url, init);
  const [request, response] = await once(server, "request");
  return { fetching, request, response, closed: once(response, "close") };
}
const MEGABYTE = new Uint8Array(1 << 20);

// A body that nobody reads holds back its sender, in either direction. Cancelling it hangs up, and
// cancels the upload too.
{
  let [uploaded, downloaded] = [0, 0];
  const { promise: cancelled, resolve: cancel } = Promise.withResolvers();
  const body = new ReadableStream({ pull: (controller) => void (uploaded++, controller.enqueue(MEGABYTE)), cancel });
  const { fetching, response, closed } = await begin({ method: "POST", body, duplex: "half" });
  const pump = (error) => error || ++downloaded > 500 || response.write(MEGABYTE, pump);
  pump();
  const reader = (await fetching).body.getReader();
  await turns(1000);
  assert.ok(uploaded < 100 && downloaded < 100, `${uploaded} MiB up, ${downloaded} down`);
  for (const before = downloaded; downloaded === before;) await reader.read();
  await reader.cancel();
  await Promise.all([closed, cancelled]);
}

// A whole response ends an upload that would not end by itself.
{
  const { promise: cancelled, resolve: cancel } = Promise.withResolvers();
  const body = new ReadableStream({ start: (controller) => controller.enqueue(Uint8Array.of(1)), cancel });
  const { fetching, response } = await begin({ method: "POST", body, duplex: "half" });
  // With this, the server's timeout cannot be what ends it.
  server.keepAliveTimeout = 0;
  response.writeHead(413).end("too much");
  assert.equal(await (await fetching).text(), "too much");
  await cancelled;
  server.keepAliveTimeout = 5000;
}

// Abort before the request, before the response, during the body, and after all of it has come.
const reason = new Error("enough");
await assert.rejects(fetch(server.url, { signal: AbortSignal.abort() }), { name: "AbortError" });
for (const stage of ["head", "body", "unread"]) {
  const controller = new AbortController();
  let { fetching, response, closed } = await begin({ signal: controller.signal });
  if (stage !== "head") {
    response[stage === "body" ? "write" : "end"]("a");
    fetching = await fetching;
    await turns(5);
  }
  const reading = stage === "body" && fetching.text();
  controller.abort(reason);
  await assert.rejects(reading || (stage === "head" ? fetching : fetching.text()), (error) => error === reason);
  await closed;
}

// A body that fails fails the fetch.
{
  let source;
  const body = new ReadableStream({ start: (controller) => (source = controller).enqueue(Uint8Array.of(1)) });
  const { fetching, closed } = await begin({ method: "POST", body, duplex: "half" });
  source.error(reason);
  await assert.rejects(fetching, (error) => error.cause === reason);
  await closed;
}

// A short body frees its connection even if it is never read, and a long-lived signal collects no listeners.
const { signal } = new AbortController();
const ports = new Set();
for (let i = 0; i < 10; i++) {
  const { fetching, request, response } = await begin({ signal });
  ports.add(request.socket.remotePort);
  response.end("short");
  const answer = await fetching;
  if (i > 0) await answer.text();
  await turns(5);
}
assert.equal(ports.size, 1);
assert.ok(getEventListeners(signal, "abort").length <= 1);

// An endless body that was dropped loses its connection; one that is being read does not.
const [read, dropped] = [await begin(), await begin()];
for (const { response } of [read, dropped]) response.write("a");
const reading = read.fetching.then((response) => response.text());
await dropped.fetching.then(() => {});
read.fetching = dropped.fetching = undefined;
const collecting = setInterval(globalThis.gc, 10);
await dropped.closed;
clearInterval(collecting);
read.response.end("b");
assert.equal(await reading, "ab");

// An idle connection does not keep the process alive.
clearInterval(alive);
server.keepAliveTimeout = 0;
process.on("exit", () => console.log(read.request.socket.destroyed ? "the connection had to time out" : "ok"));
