// Serves on loopback, and loads the server from another process.

import assert from "node:assert";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { TIME } from "./bench.mjs";

const SCRIPT = fileURLToPath(new URL("wrk.lua", import.meta.url));

/** wrk counts in whole seconds. */
export const SECONDS = Math.max(2, Math.ceil(TIME / 1000));

/** Returns the server's origin. */
export async function serve(handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  return `http://127.0.0.1:${server.address().port}`;
}

/** The mean `time` from one response to the next, and the `p99` of their latency. `body` is checked, if given. */
export async function wrk(url, { connections, seconds, body, pause = 0 }) {
  const options = ["-t1", `-c${connections}`, `-d${seconds}`, "--timeout", "30", "-s", SCRIPT, url];
  const { stdout } = await promisify(execFile)("wrk", body ? [...options, body, `${pause}`] : options);
  const { requests, duration, p99, failed } = JSON.parse(/^result (.*)$/m.exec(stdout)[1]);
  assert(requests > 0 && failed === 0, `${failed} of ${requests} requests failed`);
  return { time: duration / requests, p99 };
}
