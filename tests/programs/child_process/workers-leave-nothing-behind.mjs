// A worker has children as the main thread does. Terminating it closes their pipes, and they are still reaped.
import assert from "node:assert/strict";
import { execFile, fork, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { isMainThread, parentPort, Worker } from "node:worker_threads";

if (isMainThread) {
  const kept = [];
  async function cycle() {
    const worker = new Worker(import.meta.filename, { env: { ...process.env, WHOSE: "the worker's" } });
    kept.push(worker);
    const [pids] = await once(worker, "message");
    await worker.terminate();
    // Each ends because its pipe has closed. A zombie would stay listed.
    while (pids.some((pid) => existsSync(`/proc/${pid}`))) await sleep(2);
    return readdirSync("/proc/self/fd").length;
  }
  const first = await cycle();
  assert.deepEqual([await cycle(), await cycle()], [first, first]);
  console.log("ok");
} else {
  assert.equal((await promisify(execFile)("printenv", ["WHOSE"])).stdout, "the worker's\n");
  const echo = fork(new URL("fixtures/echo.cjs", import.meta.url));
  echo.send("hello");
  assert.equal((await once(echo, "message"))[0], "hello");
  parentPort.postMessage([echo.pid, spawn("cat").pid, spawn("true").pid]);
  for (;;);
}
