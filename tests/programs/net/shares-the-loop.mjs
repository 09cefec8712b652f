// A loop that sleeps in epoll still hears its doorbell, and nothing that keeps it busy starves the rest.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import net from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { MessageChannel, Worker } from "node:worker_threads";

const server = net.createServer((socket) => socket.on("error", () => {}).pipe(socket)).listen(0, "127.0.0.1");
await once(server, "listening");
const { port } = server.address();
const client = net.connect(port, "127.0.0.1");
const worker = new Worker(
  `const { parentPort } = require("node:worker_threads");
  require("node:net").createServer().listen(0, "127.0.0.1");
  parentPort.on("message", (value) => parentPort.postMessage(value));`,
  { eval: true },
);

const kinds = {
  socket: () => (client.write("x"), once(client, "data")),
  worker: () => (worker.postMessage(1), once(worker, "message")),
  port() {
    const { port1, port2 } = new MessageChannel();
    port1.postMessage(1);
    return once(port2, "message").then(() => port1.close());
  },
  immediate: () => new Promise(setImmediate),
  timer: () => sleep(1),
  file: () => readFile(import.meta.filename),
};

let rounds = 0;
for (const [name, busy] of Object.entries(kinds)) {
  let running = true;
  const load = (async () => {
    for (; running; rounds++) await busy();
  })();
  for (const [other, step] of Object.entries(kinds)) for (let i = 0; i < 10 && other !== name; i++) await step();
  running = false;
  await load;
}
assert.ok(rounds >= 6);

assert.equal(await worker.terminate(), 1);
client.destroy();
server.close();
console.log("ok");
