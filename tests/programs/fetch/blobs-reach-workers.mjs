import assert from "node:assert/strict";
import { once } from "node:events";
import { Worker } from "node:worker_threads";

const code = `const { parentPort } = require("worker_threads");
  parentPort.once("message", async (blobs) => {
    for (const blob of blobs.slice(0, 3)) (await blob.bytes()).fill(0);
    parentPort.postMessage(blobs);
  });`;
const worker = new Worker(code, { eval: true });
const large = new File(["<", Buffer.alloc(16 << 20, "abc"), ">"], "large.txt", { type: "text/plain", lastModified: 7 });

// Copies of all these would take 3 GiB.
worker.postMessage([large, large.slice(-3), new Blob(["small"]), ...Array.from({ length: 200 }, () => large.slice(1))]);
const [[file, tail, small, last]] = await once(worker, "message");
assert.ok(process.resourceUsage().maxRSS < 1 << 20);

assert.deepEqual([file instanceof File, file.name, file.type, file.lastModified], [true, "large.txt", "text/plain", 7]);
assert.ok((await file.text()) === `<${Buffer.alloc(16 << 20, "abc")}>`);
assert.deepEqual([await tail.text(), await small.text(), last.size], ["ca>", "small", large.size - 1]);
assert.ok((await last.stream().getReader().read()).value.buffer instanceof ArrayBuffer);
console.log("ok");
