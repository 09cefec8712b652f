// Three processes of examples/job_queue.mjs share the jobs, one is killed while it holds some, and none is lost.
// It needs `redis-server`, so `make test-redis` runs it, and `make test` does not.
import "./fixtures/one_port.mjs";
import { Queue } from "bullmq";
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

const host = "127.0.0.1";
const JOBS = 50;
const LIMIT = 5_000_000;

const children = [];
process.on("exit", () => children.forEach((child) => child.kill("SIGKILL")));
setTimeout(() => assert.fail("Stalled"), 120_000).unref();

function start(file, args) {
  const child = spawn(file, args, { stdio: ["ignore", "pipe", "inherit"] });
  children.push(child);
  return Object.assign(child, { exited: once(child, "exit") });
}

/** Whether the child prints `phrase` before it ends. */
function says(child, phrase) {
  let output = "";
  return new Promise((resolve) => {
    child.stdout.on("data", (chunk) => (output += chunk).includes(phrase) && resolve(true));
    child.on("close", () => resolve(false));
  });
}

/** Redis cannot choose a port itself, and another program may take this one first. */
async function startRedis(tries = 5) {
  const probe = createServer().listen(0, host);
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  const server = start("redis-server", ["--bind", host, "--port", port, "--save", "", "--dbfilename", "none.rdb"]);
  if (await says(server, "Ready to accept connections")) return port;
  assert.ok(tries > 1, "redis-server does not start");
  return startRedis(tries - 1);
}

const port = await startRedis();
const address = (process.env.REDIS_ADDRESS = `${host}:${port}`);
const example = ["--import", import.meta.resolve("./fixtures/one_port.mjs")];
example.push(join(import.meta.dirname, "../../examples/job_queue.mjs"));

const workers = [1, 2, 3].map(() => start(process.execPath, [...example, "work", address]));
assert.deepEqual(await Promise.all(workers.map((worker) => says(worker, "is working"))), [true, true, true]);
const [victim, ...survivors] = workers;
const isOf = (worker, job) => job?.processedBy?.endsWith(`-${worker.pid}`);
const queue = new Queue("primes", { connection: { host, port } });

function isFrozen({ pid }) {
  const statusOf = (thread) => readFileSync(`/proc/${pid}/task/${thread}/status`, "utf8");
  try {
    return readdirSync(`/proc/${pid}/task`).every((thread) => statusOf(thread).includes("(stopped)"));
  } catch (error) {
    // A thread ended meanwhile.
    if (error.code === "ENOENT" || error.code === "ESRCH") return false;
    throw error;
  }
}

/** Returns the jobs that the victim holds. If there are any, it stays frozen, and so cannot finish them. */
async function catchVictim() {
  assert.ok(victim.kill("SIGSTOP"));
  while (!isFrozen(victim)) await sleep(1);
  // By the time Redis answers this, it has also read the victim's last commands.
  const isMidRun = (await queue.getCompletedCount()) >= 5;
  const held = isMidRun ? (await queue.getActive()).filter((job) => isOf(victim, job)) : [];
  if (held.length === 0) victim.kill("SIGCONT");
  return held;
}

// There is a second batch only if the first was over before the victim could be caught.
const batches = [];
let held = [];
for (let submitter; held.length === 0; await sleep(10)) {
  if (submitter?.exitCode !== null) {
    assert.ok(!submitter?.exitCode);
    submitter = start(process.execPath, [...example, "submit", address, JOBS]);
    batches.push(text(submitter.stdout));
  }
  held = await catchVictim();
}
victim.kill("SIGKILL");
assert.deepEqual(await victim.exited, [null, "SIGKILL"]);

for (const output of await Promise.all(batches)) assert.equal(output, `348513 primes below ${LIMIT}\n`);

const isPrime = new Uint8Array(LIMIT).fill(1, 2);
for (let n = 2; n * n < LIMIT; n++) for (let i = n * n; isPrime[n] && i < LIMIT; i += n) isPrime[i] = 0;
const completed = await queue.getCompleted();
assert.equal(completed.length, JOBS * batches.length);
for (const { data, returnvalue } of completed) {
  const expected = isPrime.subarray(data.start, data.end).reduce((sum, one) => sum + one, 0);
  assert.equal(returnvalue, expected, `from ${data.start}`);
}
for (const { id } of held) {
  const job = completed.find((each) => each.id === id);
  assert.ok(job.stalledCounter > 0 && survivors.some((worker) => isOf(worker, job)), `job ${id} was taken over`);
}

for (const worker of survivors) worker.kill("SIGTERM");
for (const worker of survivors) assert.deepEqual(await worker.exited, [0, null]);
await queue.close();
console.log("ok");
process.exit();
