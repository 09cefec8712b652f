// Small objects go one way, as fast as the worker takes them.

import { report } from "./lib/bench.mjs";
import { timeFlood } from "./lib/flood.mjs";
import { startWorker } from "./lib/threads.mjs";

const worker = startWorker("count");
report({ time: await timeFlood(worker, [worker]) });
