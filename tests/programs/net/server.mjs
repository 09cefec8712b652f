// The ways to listen, and to turn connections away.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, statSync } from "node:fs";
import net from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { listen } from "./fixtures/pair.mjs";

const host = "127.0.0.1";
const greet = (socket) => socket.end("hello");
const visit = (server) => text(net.connect(server.address().port, host));

{
  const server = await listen();
  server.maxConnections = 1;
  const first = net.connect(server.address().port, host);
  await once(server, "connection");
  const [[dropped], heard] = await Promise.all([once(server, "drop"), visit(server)]);
  assert.deepEqual([dropped.localPort, dropped.remoteAddress, heard], [server.address().port, host, ""]);
  assert.equal(await new Promise((resolve) => server.getConnections((_, count) => resolve(count))), 1);
  assert.throws(() => server.listen(0, host), { code: "ERR_SERVER_ALREADY_LISTEN" });
  first.end();
  await server[Symbol.asyncDispose]();
  assert.equal((await new Promise((resolve) => server.close(resolve))).code, "ERR_SERVER_NOT_RUNNING");
}

{
  const blockList = new net.BlockList();
  const server = await listen({ blockList }, greet);
  assert.equal(await visit(server), "hello");
  blockList.addSubnet("127.0.0.0", 8);
  assert.equal(await visit(server), "");
  await assert.rejects(text(net.connect({ port: server.address().port, host, blockList })), { code: "ERR_IP_BLOCKED" });
  server.close();
}

{
  const controller = new AbortController();
  const { signal } = controller;
  const first = net.createServer(greet).listen({ port: 0, host, reusePort: true, signal });
  await once(first, "listening");
  const second = net.createServer(greet).listen({ port: first.address().port, host, reusePort: true });
  await once(second, "listening");
  controller.abort();
  await once(first, "close");
  assert.equal(await visit(second), "hello");
  second.close();
}

{
  const [forServer, forClient] = [new net.BoundSocket({ host }), new net.BoundSocket({ host })];
  const [{ port }, { port: from }] = [forServer.address(), forClient.address()];
  const server = net.createServer((socket) => socket.end(`${socket.remotePort}`)).listen(forServer);
  assert.throws(() => forServer.close(), { code: "ERR_SOCKET_HANDLE_ADOPTED" });
  const client = new net.Socket({ handle: forClient }).connect(port, host);
  assert.equal(client.localPort, from);
  assert.equal(await text(client), `${from}`);
  server.close();
}

const folder = mkdtempSync(join(tmpdir(), "weft-net-"));
const path = join(folder, "socket");
{
  const server = net.createServer().listen({ path, readableAll: true, writableAll: true });
  assert.deepEqual([server.address(), statSync(path).mode & 0o666], [path, 0o666]);
  server.close();
  const program =
    "require('net').createServer().listen(process.argv[1]).unref(); require('fs').statSync(process.argv[1])";
  assert.equal(spawnSync(process.execPath, ["-e", program, path]).status, 0);
  assert.ok(!existsSync(path));
}
rmSync(folder, { recursive: true });
console.log("ok");
