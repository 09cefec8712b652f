// Acknowledges each payload, by whichever path it comes. `null` asks for the digest of the last one.

import { BroadcastChannel, parentPort, workerData } from "node:worker_threads";
import { digest } from "../lib/digest.mjs";

const { payload, port, channel, stream } = workerData;
let last = payload;

function receive(message) {
  last = message;
  parentPort.postMessage(0);
}

async function read(reader) {
  for (;;) receive((await reader.read()).value);
}

parentPort.on("message", (message) => (message === null ? parentPort.postMessage(digest(last)) : receive(message)));
port?.on("message", receive);
if (stream) read(stream.getReader());
if (channel) {
  globalThis.channel = new BroadcastChannel(channel);
  globalThis.channel.onmessage = (event) => receive(event.data);
}
parentPort.postMessage("ready");
