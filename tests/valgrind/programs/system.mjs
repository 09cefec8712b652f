// Files, sockets, child processes and signals.
import assert from "node:assert/strict";
import { fork, spawnSync } from "node:child_process";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import fs from "node:fs";
import { connect, createServer } from "node:net";
import { getPriority, tmpdir } from "node:os";
import { buffer } from "node:stream/consumers";

async function files() {
  using folder = fs.mkdtempDisposableSync(`${tmpdir()}/weft-valgrind-`);
  const watcher = fs.watch(folder.path);
  const changed = once(watcher, "change");
  // The largest is read on several threads.
  for (const size of [10, 100_000, 9 << 20]) {
    const [file, data] = [`${folder.path}/${size}`, Buffer.alloc(size, "weft")];
    fs.writeFileSync(file, data);
    assert.ok(fs.readFileSync(file).equals(data));
    await using handle = await fs.promises.open(file);
    assert.equal((await handle.read(Buffer.alloc(20), 0, 20, size - 5)).bytesRead, 5);
    assert.equal(fs.readSync(handle.fd, Buffer.alloc(7)), 7);
  }
  assert.equal((await Array.fromAsync(fs.opendirSync(folder.path))).length, 3);
  await changed;
  watcher.close();
}

async function sockets() {
  const server = createServer((socket) => socket.pipe(socket)).listen(0, "127.0.0.1");
  await once(server, "listening");
  const client = connect(server.address().port, "127.0.0.1").setNoDelay();
  const chunks = ["ascii", "한", Buffer.alloc(10, 1), Buffer.alloc(300_000, 2)];
  client.cork();
  for (const chunk of chunks) client.write(chunk);
  assert.ok((await buffer(client.end())).equals(Buffer.concat(chunks.map((chunk) => Buffer.from(chunk)))));

  // A descriptor goes to a child, and comes back.
  const child = fork(import.meta.filename, { detached: true });
  child.send("server", server);
  const [, returned] = await once(child, "message");
  assert.deepEqual(returned.address(), server.address());
  child.kill();
  returned.close();
  server.close();

  await using datagrams = createSocket("udp4").bind(0, "127.0.0.1");
  await once(datagrams, "listening");
  assert.ok(datagrams.getRecvBufferSize() > 0);
  datagrams.send("weft", datagrams.address().port, "127.0.0.1");
  assert.equal(`${(await once(datagrams, "message"))[0]}`, "weft");
}

async function signals() {
  const signalled = once(process, "SIGUSR2");
  const alive = setInterval(() => {}, 1000);
  assert.equal(spawnSync("sh", ["-c", "kill -USR2 $PPID"]).status, 0);
  await signalled;
  clearInterval(alive);
  assert.equal(spawnSync("sleep", ["60"], { timeout: 10 }).signal, "SIGTERM");
  assert.ok(Number.isInteger(getPriority()));
}

if (process.send) process.on("message", (message, handle) => process.send(message, handle));
else {
  for (const part of [files, sockets, signals]) await part();
  console.log("ok");
}
