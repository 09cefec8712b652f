import { parentPort } from "node:worker_threads";

parentPort.on("message", (message) => {
  if (message instanceof ArrayBuffer) parentPort.postMessage(message, [message]);
  else parentPort.postMessage(message);
});
