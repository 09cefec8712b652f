// A handler that throws costs only its own request, and terminating the worker closes its connections.
// In Node, the requests that were read along with it are lost too.
import assert from "node:assert/strict";
import { once } from "node:events";
import net from "node:net";
import { isMainThread, parentPort, Worker } from "node:worker_threads";
import { get, HOST, readAll, serve } from "./fixtures/support.mjs";

if (isMainThread) {
  const worker = new Worker(import.meta.filename);
  const [port] = await once(worker, "message");
  const socket = net.connect(port, HOST);
  const received = readAll(socket);
  socket.write(get("/throw") + get("/next"));
  assert.deepEqual(await once(worker, "message"), [["/throw", "/next"]]);
  await worker.terminate();
  assert.match(await received, /\/throw.*\/next$/s);
  console.log("ok");
} else {
  const seen = [];
  process.on("uncaughtException", (error) => seen.push(error.message));
  const { port } = await serve(({ url }, response) => {
    if (url === "/next") return response.end(url, () => parentPort.postMessage([...seen, url]));
    response.end(url);
    throw new Error(url);
  });
  parentPort.postMessage(port);
}
