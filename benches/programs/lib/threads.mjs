import { Worker } from "node:worker_threads";

const url = (name) => new URL(`../workers/${name}.mjs`, import.meta.url);

export const startWorker = (name, options) => new Worker(url(name), options);
export const startWebWorker = (name) => new globalThis.Worker(url(name), { type: "module" });
export const nextMessage = (worker) => new Promise((resolve) => worker.once("message", resolve));

/** Starts a worker that sends back each message, by either API. Its answers go to `onMessage`. */
export function startEcho(api, onMessage) {
  if (api !== "web") return startWorker("echo").on("message", onMessage);
  const worker = startWebWorker("web_echo");
  worker.onmessage = (event) => onMessage(event.data);
  return worker;
}
