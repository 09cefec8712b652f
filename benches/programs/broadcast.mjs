// Small objects go to four workers through a BroadcastChannel.

import { BroadcastChannel } from "node:worker_threads";
import { report } from "./lib/bench.mjs";
import { timeFlood } from "./lib/flood.mjs";
import { startWorker } from "./lib/threads.mjs";

const workers = Array.from({ length: 4 }, () => startWorker("count", { workerData: "news" }));
report({ time: await timeFlood(new BroadcastChannel("news"), workers) });
