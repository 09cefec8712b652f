import { parentPort } from "node:worker_threads";

let next;
function pass({ hops, goal }) {
  if (hops === goal) parentPort.postMessage(hops);
  else next.postMessage({ hops: hops + 1, goal });
}

parentPort.on("message", (message) => {
  if (next) return pass(message);
  message[0].on("message", pass);
  next = message[1];
});
