// Counts the messages that arrive in order, on the broadcast channel named by workerData if there is one.

import { BroadcastChannel, parentPort, workerData } from "node:worker_threads";

let count = 0;
function receive(message) {
  if (message === null) parentPort.postMessage(count);
  else if (message.id === count) count++;
}

if (workerData) {
  globalThis.channel = new BroadcastChannel(workerData);
  globalThis.channel.onmessage = (event) => receive(event.data);
}
parentPort.on("message", receive);
parentPort.postMessage("ready");
