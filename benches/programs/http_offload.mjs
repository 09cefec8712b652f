// A server keeps one worker per core busy with jobs, while another client asks for a cheap route every millisecond.

import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { builtIn, report } from "./lib/bench.mjs";
import { SECONDS, serve, wrk } from "./lib/wrk.mjs";
import longJob from "./workers/long_job.mjs";

const CORES = availableParallelism();
const SEED = 1;

function piscina() {
  const { Piscina } = createRequire(join(process.cwd(), "package.json"))("piscina");
  const filename = new URL("workers/long_job.mjs", import.meta.url).href;
  const pool = new Piscina({ filename, minThreads: CORES, maxThreads: CORES });
  return (seed) => pool.run(seed);
}

const own = await builtIn("pool");
const run = own ? (seed) => own.pool.run(longJob, [seed]) : piscina();
const origin = await serve(async (request, response) => {
  response.end(request.url === "/job" ? `${await run(SEED)}` : "pong");
});

const result = `${longJob(SEED)}`;
const load = (seconds) =>
  Promise.all([
    wrk(`${origin}/job`, { connections: 4 * CORES, seconds, body: result }),
    wrk(`${origin}/ping`, { connections: 1, seconds, body: "pong", pause: 1 }),
  ]);

await load(1);
// The jobs that the warm-up left in the queue would count against the measurement.
await run(SEED);
const [jobs, pings] = await load(2 * SECONDS);
report({ time: jobs.time, latency: pings.p99 });
