// A server whose heavy route runs on the pool, so that its cheap route answers at once however busy the cores are.
//
//     weft examples/server.mjs [PORT]
//     curl localhost:8000/primes    # about 20 ms of work
//     curl localhost:8000/ping

import { createServer } from "node:http";
import { Pool } from "weft:pool";

const LIMIT = 300_000;

/** @param {number} limit */
function countPrimes(limit) {
  let count = 0;
  for (let candidate = 2; candidate < limit; candidate++) {
    let divisor = 2;
    while (divisor * divisor <= candidate && candidate % divisor !== 0) divisor++;
    if (divisor * divisor > candidate) count++;
  }
  return count;
}

// Past this queue, it is kinder to refuse a request than to keep it waiting.
const pool = new Pool({ maxQueue: 1000 });

const server = createServer(async (request, response) => {
  /** @param {number} status @param {object} value */
  const reply = (status, value) =>
    response.writeHead(status, { "Content-Type": "application/json" }).end(`${JSON.stringify(value)}\n`);

  if (request.url === "/ping") return reply(200, { queued: pool.stats().queued });
  if (request.url !== "/primes") return reply(404, { error: "Try /primes or /ping" });
  try {
    // If the client leaves, the signal drops its job.
    reply(200, { below: LIMIT, primes: await pool.run(countPrimes, [LIMIT], { signal: request.signal }) });
  } catch (error) {
    const { code, message } = /** @type {NodeJS.ErrnoException} */ (error);
    reply(code === "ERR_POOL_FULL" ? 503 : 500, { error: message });
  }
});

server.listen(Number(process.argv[2] ?? 8000), "127.0.0.1", () => {
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  console.log(`Listening on http://127.0.0.1:${port}`);
});
