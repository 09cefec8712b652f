// The Web's Worker: its global scope, transfers, errors and close().
import assert from "node:assert/strict";
import { once } from "node:events";
import { eventsOf, start } from "./fixtures/run.mjs";

const url = (source) => `data:text/javascript,${encodeURIComponent(source)}`;

const echo = new Worker(
  url(`onmessage = (event) => {
  event.ports[0].postMessage([name, self === globalThis, event.target === self]);
  postMessage(event.data, { transfer: [event.data] });
  close();
};`),
  { type: "module", name: "echo" },
);
const { port1, port2 } = new MessageChannel();
const buffer = new Uint8Array([1, 2]).buffer;
echo.postMessage(buffer, [buffer, port2]);
assert.equal(buffer.byteLength, 0);
const [[facts], [event]] = await Promise.all([once(port1, "message"), once(echo, "message")]);
assert.deepEqual(facts, ["echo", true, true]);
assert.ok(event instanceof MessageEvent);
assert.deepEqual([...new Uint8Array(event.data)], [1, 2]);

const failing = new Worker(url(`throw Object.assign(new TypeError("no"), { code: "E_NO" })`));
const failure = await new Promise((resolve) => (failing.onerror = resolve));
assert.deepEqual([failure.message, failure.error.name, failure.error.code], ["no", "TypeError", "E_NO"]);

const chatty = new Worker(url(`for (let i = 0; ; i++) i < 100 && postMessage(i)`));
const heard = [];
await new Promise((resolve) => (chatty.onmessage = ({ data }) => resolve(heard.push(data), chatty.terminate())));
process.on("exit", () => assert.deepEqual(heard, [0]));

const plain = start(({ parentPort }) => parentPort.postMessage([typeof self, typeof postMessage, typeof Worker]));
assert.deepEqual((await eventsOf(plain))[0], ["message", ["undefined", "undefined", "function"]]);
const blobUrl = URL.createObjectURL(new Blob(["postMessage('from a blob: é')"]));
const fromBlob = new Worker(blobUrl);
URL.revokeObjectURL(blobUrl);
assert.equal((await new Promise((resolve) => (fromBlob.onmessage = resolve))).data, "from a blob: é");

// Libraries tell by its class that they are in a worker.
const classes = "postMessage([WorkerGlobalScope, DedicatedWorkerGlobalScope].map((type) => self instanceof type))";
const detector = new Worker(`data:text/javascript,${classes}`);
assert.deepEqual((await new Promise((resolve) => (detector.onmessage = resolve))).data, [true, true]);
assert.equal(typeof WorkerGlobalScope, "undefined");

console.log("ok");
