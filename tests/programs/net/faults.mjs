// A peer that refuses, resets or vanishes is an error with Node's code, on that socket alone.
import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import net from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setImmediate as turn } from "node:timers/promises";
import { closed, listen, pair } from "./fixtures/pair.mjs";

const errorOf = async (emitter) => (await once(emitter, "error"))[0];
const summary = (error) => ({ message: error.message, ...error });

{
  using deaf = new net.BoundSocket({ host: "127.0.0.1" });
  const { address, port } = deaf.address();
  const socket = net.connect(port, address);
  const written = new Promise((resolve) => socket.write("never", resolve));
  const [error, hadError] = await Promise.all([errorOf(socket), closed(socket)]);
  const message = `connect ECONNREFUSED 127.0.0.1:${port}`;
  assert.deepEqual(summary(error), { message, errno: -111, code: "ECONNREFUSED", syscall: "connect", address, port });
  assert.equal(hadError, true);
  assert.equal((await written).code, "ERR_SOCKET_CLOSED_BEFORE_CONNECTION");
}

{
  const folder = mkdtempSync(join(tmpdir(), "weft-net-"));
  const path = join(folder, "none");
  assert.equal((await errorOf(net.connect(path))).message, `connect ENOENT ${path}`);
  assert.equal((await errorOf(net.createServer().listen(path.padEnd(200, "x")))).code, "EINVAL");
  rmSync(folder, { recursive: true });
}

{
  const server = await listen();
  const { port } = server.address();
  const { message } = await errorOf(net.createServer().listen(port, "127.0.0.1"));
  assert.equal(message, `listen EADDRINUSE: address already in use 127.0.0.1:${port}`);
  // Its descriptor is not given to a second owner.
  assert.throws(() => new net.Socket({ fd: server._handle.fd }), { code: "EEXIST" });
  server.close();
}

{
  const { client, peer } = await pair();
  peer.resetAndDestroy();
  assert.equal((await errorOf(client)).message, "read ECONNRESET");
}

// The peer goes while a write is stuck.
{
  const { client, peer } = await pair({ pauseOnConnect: true });
  const written = new Promise((resolve) => client.write(Buffer.alloc(32 << 20), resolve));
  await turn();
  peer.destroy();
  assert.match((await errorOf(client)).code, /^(ECONNRESET|EPIPE)$/);
  assert.ok((await written) instanceof Error);
}

// The socket itself goes.
{
  const { client, peer } = await pair({ pauseOnConnect: true });
  const writes = [32 << 20, 1].map((size) => new Promise((resolve) => client.write(Buffer.alloc(size), resolve)));
  client.destroy();
  for (const error of await Promise.all(writes)) assert.equal(error.code, "ECANCELED");
  peer.destroy();
}

// Memory that moves away in the middle of its write fails it, rather than leave a hole. Node goes on reading it.
{
  const { client, peer } = await pair();
  const bytes = new Uint8Array(32 << 20);
  const written = new Promise((resolve) => client.write(bytes, resolve));
  client.end("later");
  bytes.buffer.transfer();
  const [error, chunks] = await Promise.all([errorOf(client), peer.toArray()]);
  assert.equal(error.code, "ERR_INVALID_STATE");
  assert.equal(await written, error);
  assert.equal(Buffer.concat(chunks).includes("later"), false);
}

{
  const { client, peer } = await pair();
  peer.end();
  await once(client.resume(), "finish");
  const error = await new Promise((resolve) => client.write("late", resolve));
  assert.equal(error.message, "This socket has been ended by the other party");
}
console.log("ok");
