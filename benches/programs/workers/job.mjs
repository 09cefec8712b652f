import { parentPort } from "node:worker_threads";
import { job } from "../lib/job.mjs";

parentPort.on("message", (seed) => parentPort.postMessage(job(seed)));
