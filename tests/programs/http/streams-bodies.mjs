import assert from "node:assert/strict";
import { once } from "node:events";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { finished, pipeline } from "node:stream/promises";
import { CLOSE, complete, get, serve, turn } from "./fixtures/support.mjs";

const block = (index) => Buffer.alloc(50_000 + index, index);

{
  await using site = await serve((request, response) => pipeline(request, response));
  const blocks = Array.from({ length: 100 }, (_, index) => block(index));
  const request = site.request({ method: "PUT" });
  const echoed = once(request, "response").then(([response]) => buffer(response));
  await pipeline(Readable.from(blocks), request);
  assert.ok((await echoed).equals(Buffer.concat(blocks)));
}

/** Writes until the peer, which is not reading, holds `writer` up. Gives the number of bytes. */
async function fill(writer, reader) {
  let sent = 0;
  for (let stalled = 0; stalled < 20; await turn()) {
    stalled = writer.writableNeedDrain ? stalled + 1 : 0;
    if (stalled === 0) writer.write(block(0));
    if (stalled === 0) sent += block(0).length;
    assert.ok(reader.readableLength < 1e6, "the reader's buffer is bounded");
  }
  return sent;
}
{
  await using site = await serve();
  const client = site.request({ method: "PUT" });
  client.flushHeaders();
  const [request, response] = await once(site.server, "request");
  response.flushHeaders();
  const [reply] = await once(client, "response");
  for (const [writer, reader] of [
    [client, request],
    [response, reply],
  ]) {
    const sent = await fill(writer, reader);
    writer.end();
    const flushed = finished(writer, { readable: false });
    assert.equal((await buffer(reader)).length, sent);
    await flushed;
  }
}
{
  // A body that is ignored, or left early, is skipped, and the response still arrives.
  await using site = await serve(async (request, response) => {
    if (request.url === "/leave") for await (const _ of request) break;
    response.end(request.url);
  });
  const upload = `PUT /ignore HTTP/1.1\r\nHost: a\r\nContent-Length: 1000000\r\n\r\n${"x".repeat(1e6)}`;
  assert.match(await site.raw(upload + get("/next", CLOSE)), /\/ignore.*\/next$/s);
  const request = site.request({ method: "PUT", path: "/leave" });
  request.write("some");
  assert.equal(String(await buffer((await once(request, "response"))[0])), "/leave");
  request.destroy();
}
{
  // A request that nobody touched has ended all the same.
  let kept;
  await using site = await serve((request, response) => response.end(void (kept = request)));
  await complete(site.request());
  assert.deepEqual([kept.complete, kept.readableEnded, kept.destroyed, kept.aborted], [true, true, true, false]);
  await finished(kept);
}
console.log("ok");
