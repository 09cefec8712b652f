import assert from "node:assert/strict";
import cluster from "node:cluster";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";

const host = "127.0.0.1";

if (cluster.isWorker) {
  cluster.worker.on("message", ({ listen, maxConnections, bind }) => {
    if (bind) {
      const socket = createSocket("udp4").on("message", (data) => process.send(`${data}`));
      return socket.bind(0, host, () => process.send(socket.address()));
    }
    const server = createServer((socket) => socket.end(process.env.NAME));
    Object.assign(server, { maxConnections }).on("error", ({ code, syscall }) => process.send({ code, syscall }));
    server.listen(listen, () => process.send(server.address()));
  });
  process.send(new Set(process.argv.slice(2)));
} else {
  const folder = mkdtempSync(join(tmpdir(), "weft-cluster-"));
  process.on("exit", () => rmSync(folder, { recursive: true }));
  cluster.setupPrimary({ args: ["given"] });
  cluster.setupPrimary({ serialization: "advanced" });
  const workers = [];
  for (const NAME of ["a", "b"]) {
    workers.push(cluster.fork({ NAME }));
    const [sender, message] = await once(cluster, "message");
    assert.deepEqual([sender === workers.at(-1), message], [true, new Set(["given"])]);
  }
  const [a, b] = workers;
  const ask = async (worker, message) => (worker.send(message), (await once(worker, "message"))[0]);

  const taken = createServer().listen(0, host);
  await once(taken, "listening");
  assert.deepEqual(await ask(a, { listen: { host, port: taken.address().port } }), {
    code: "EADDRINUSE",
    syscall: "bind",
  });
  taken.close();

  const exclusive = { listen: { host, port: 0, exclusive: true } };
  assert.notEqual((await ask(a, exclusive)).port, (await ask(b, exclusive)).port);

  // A worker that is full passes its turn on.
  const path = join(folder, "socket");
  assert.equal(await ask(a, { listen: { path }, maxConnections: 0 }), path);
  assert.equal(await ask(b, { listen: { path } }), path);
  for (let i = 0; i < 4; i++) assert.equal(await text(connect(path)), "b");

  const { port } = await ask(a, { bind: true });
  assert.equal((await ask(b, { bind: true })).port, port);
  const sender = createSocket("udp4");
  sender.send("datagram", port, host, () => sender.close());
  assert.equal((await once(cluster, "message"))[1], "datagram");

  // One that loses its primary ends, although its servers are open.
  a.process.disconnect();
  assert.deepEqual(await once(a, "exit"), [0, null]);
  b.kill();
  assert.deepEqual(await once(b.process, "close"), [null, "SIGTERM"]);
  assert.equal(existsSync(path), false);
  console.log("ok");
}
