// Sockets work in a worker, can be transferred to one, and close when it is terminated.
import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import dgram from "node:dgram";
import net from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";
import { closed, listen, pair } from "./fixtures/pair.mjs";

const greet = (socket) => socket.end("from the worker");
const countDescriptors = () => readdirSync("/proc/self/fd").length;

if (isMainThread) {
  const folder = mkdtempSync(join(tmpdir(), "weft-net-"));
  const path = join(folder, "socket");
  const start = async () => {
    const worker = new Worker(import.meta.filename, { workerData: path });
    return { worker, port: (await once(worker, "message"))[0] };
  };

  {
    const { worker } = await start();
    const { client, peer, server: first } = await pair();
    worker.postMessage(peer, [peer]);
    await once(first, "close");
    assert.equal(await text(client), "from the worker");
    assert.throws(() => worker.postMessage(peer, [peer]), { code: "ERR_WORKER_HANDLE_NOT_TRANSFERABLE" });

    const server = await listen();
    const { port } = server.address();
    worker.postMessage(server, [server]);
    assert.equal(server.listening, false);
    assert.equal(await text(net.connect(port, "127.0.0.1")), "from the worker");
    await worker.terminate();
  }

  for (const order of ["spin", "wait"]) {
    const before = countDescriptors();
    const { worker, port } = await start();
    const client = net.connect(port, "127.0.0.1").on("error", () => {});
    await once(client, "data");
    worker.postMessage(order);
    await once(worker, "message");
    // A spinning worker never receives this one.
    const unread = await pair();
    worker.postMessage([unread.peer], [unread.peer]);
    assert.ok(existsSync(path));
    await Promise.all([closed(client), closed(unread.client), worker.terminate()]);
    assert.ok(!existsSync(path));
    assert.ok(countDescriptors() <= before);
  }

  rmSync(folder, { recursive: true });
  console.log("ok");
} else {
  const server = await listen((socket) => socket.write("hello"));
  net.createServer().listen(workerData);
  dgram.createSocket("udp4").bind(0, "127.0.0.1");
  parentPort.on("message", (message) => {
    if (message instanceof net.Socket) greet(message);
    if (message instanceof net.Server) message.on("connection", greet);
    if (typeof message === "string") parentPort.postMessage("doing so");
    if (message === "spin") for (;;);
  });
  parentPort.postMessage(server.address().port);
}
