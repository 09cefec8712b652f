import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { setTimeout } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { makeTree, openFiles } from "./fixtures/tree.mjs";

const root = makeTree("file");
const [file, pipe] = [`${root}/file`, `${root}/pipe`];

async function untilClosed(path) {
  while (openFiles().includes(path)) await setTimeout(2);
}

// A handle in a message that is never read.
{
  const handle = await fs.promises.open(file);
  const { port1, port2 } = new MessageChannel();
  port1.postMessage(handle, [handle]);
  assert.equal(handle.fd, -1);
  await handle.close();
  assert.ok(openFiles().includes(file));
  port2.close();
  await untilClosed(file);
}

// A worker that ends during a read: the number must not be reused until that is over.
execFileSync("mkfifo", [pipe]);
const code = `
  const fs = require("fs"), { parentPort, workerData } = require("worker_threads");
  fs.opendirSync(workerData.root);
  fs.read(fs.openSync(workerData.pipe, "r+"), () => {});
  parentPort.postMessage("reading");`;
const worker = new Worker(code, { eval: true, workerData: { root, pipe } });
await once(worker, "message");
await worker.terminate();
assert.deepEqual(
  openFiles().filter((path) => path.startsWith(root)),
  [pipe],
);
fs.writeFileSync(pipe, "x");
await untilClosed(pipe);

console.log("ok");
