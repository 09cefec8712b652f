// More than one machine: BullMQ spreads jobs over processes through Redis, and each feeds its cores from the pool.
// If a process dies, its locks expire, and the others take over its jobs.
//
//     npm install && redis-server --port 7000 &
//     weft examples/job_queue.mjs work 127.0.0.1:7000            # once on each machine
//     weft examples/job_queue.mjs submit 127.0.0.1:7000 [JOBS]

import { Queue, QueueEvents, Worker } from "bullmq";
import { hostname } from "node:os";
import { pool } from "weft:pool";

const QUEUE = "primes";
/** How many numbers a job searches. */
const SPAN = 100_000;

/** @param {number} start @param {number} end */
function countPrimes(start, end) {
  let count = 0;
  for (let n = Math.max(start, 2); n < end; n++) {
    let divisor = 2;
    while (divisor * divisor <= n && n % divisor !== 0) divisor++;
    if (divisor * divisor > n) count++;
  }
  return count;
}

/** @param {{ host: string, port: number }} connection */
async function work(connection) {
  // The loop stays free to renew the locks however long a job takes, so they can be short.
  const worker = new Worker(QUEUE, ({ data }) => pool.run(countPrimes, [data.start, data.end]), {
    connection,
    name: `${hostname()}-${process.pid}`,
    concurrency: navigator.hardwareConcurrency,
    lockDuration: 2000,
    stalledInterval: 1000,
    maxStalledCount: 10,
  });
  worker.on("error", (error) => console.error(error.message));
  // Finishes the jobs in hand first.
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => worker.close());
  await worker.waitUntilReady();
  console.log(`${worker.opts.name} is working on ${worker.concurrency} cores`);
}

/** @param {{ host: string, port: number }} connection @param {number} count */
async function submit(connection, count) {
  const queue = new Queue(QUEUE, { connection }).setMaxListeners(0);
  const events = new QueueEvents(QUEUE, { connection, lastEventId: "0" });
  const ranges = Array.from({ length: count }, (_, index) => ({ start: index * SPAN, end: (index + 1) * SPAN }));
  const jobs = await queue.addBulk(ranges.map((data) => ({ name: "count", data })));
  const counts = await Promise.all(jobs.map((job) => job.waitUntilFinished(events)));
  console.log(`${counts.reduce((sum, each) => sum + each)} primes below ${count * SPAN}`);
  await Promise.all([queue.close(), events.close()]);
}

const [role, address = "", jobs = "200"] = process.argv.slice(2);
const [, host, port] = /^(.+):([1-9]\d*)$/.exec(address) ?? [];
if (port === undefined || !["work", "submit"].includes(role) || !/^[1-9]\d*$/.test(jobs)) {
  console.error("Usage: weft job_queue.mjs work HOST:PORT | submit HOST:PORT [JOBS]");
  process.exit(2);
}
const connection = { host, port: Number(port) };
await (role === "work" ? work(connection) : submit(connection, Number(jobs)));
