import { parentPort } from "node:worker_threads";
import add from "./add.mjs";

parentPort.on("message", ({ id, task }) => parentPort.postMessage({ id, result: add(task) }));
