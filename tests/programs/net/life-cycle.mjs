// The events and states of a connection, from connecting to closing.
import assert from "node:assert/strict";
import { once } from "node:events";
import net from "node:net";
import { text } from "node:stream/consumers";
import { closed, listen, pair } from "./fixtures/pair.mjs";

{
  const server = await listen((socket) => socket.resume().end("bye"));
  const { port } = server.address();
  const socket = net.connect(port, "127.0.0.1");
  const seen = [socket.readyState];
  for (const name of ["connectionAttempt", "connect", "ready", "data", "end", "finish", "close"]) {
    socket.on(name, () => seen.push(name));
  }
  socket.write("early", () => seen.push("written"));
  assert.deepEqual([socket.pending, socket.bytesWritten, socket.remotePort], [true, 5, undefined]);
  await once(socket, "connect");
  assert.deepEqual([socket.remoteAddress, socket.remoteFamily, socket.remotePort], ["127.0.0.1", "IPv4", port]);
  assert.deepEqual(socket.address(), { address: "127.0.0.1", family: "IPv4", port: socket.localPort });
  assert.equal(await closed(socket), false);
  assert.equal(seen.join(" "), "opening connectionAttempt connect written ready data end finish close");
  assert.deepEqual([socket.readyState, socket.remotePort, socket.bytesRead], ["closed", port, 3]);

  // The same socket connects again.
  socket.connect(port, "127.0.0.1");
  assert.equal(`${await once(socket, "data")}`, "bye");
  await once(server.close(), "close");
}

{
  const { client, peer } = await pair({ allowHalfOpen: true });
  client.end();
  await once(peer.resume(), "end");
  assert.equal(peer.readyState, "writeOnly");
  peer.end("still heard");
  assert.equal(await text(client), "still heard");
}

{
  const { client, peer, server } = await pair();
  let serverClosed = false;
  server.on("close", () => (serverClosed = true));
  await once(client.setTimeout(1), "timeout");
  assert.deepEqual([client.destroyed, client.timeout, serverClosed], [false, 1, false]);
  await closed(peer.destroy());
  assert.ok(serverClosed);
  client.destroy();
}

{
  const controller = new AbortController();
  const { client, peer } = await pair({}, { signal: controller.signal });
  controller.abort();
  assert.equal((await once(client, "error"))[0].code, "ABORT_ERR");
  await closed(peer);
}

// What is unreferenced does not keep the program from ending.
const { client, peer } = await pair();
client.unref();
peer.unref();
(await listen()).unref();

// A server that is opened and closed at that point counts as more work.
process.once("beforeExit", () => {
  const server = net.createServer().listen(0, "127.0.0.1", () => server.close());
  process.once("beforeExit", () => console.log("ok"));
});
