import assert from "node:assert/strict";
import { on, once } from "node:events";
import fs from "node:fs";
import { Worker } from "node:worker_threads";
import { makeTree, openFiles } from "./fixtures/tree.mjs";

process.chdir(makeTree("old/file", "skipped/file", "polled"));

/** The changes up to the first of `last`. */
async function changesUntil(watcher, last, action) {
  const changes = on(watcher, "change");
  action();
  const seen = [];
  for await (const [kind, name] of changes) if (seen.push(`${kind} ${name}`) && name === last) return seen;
}

const flat = fs.watch(".");
const touchAll =
  (...paths) =>
  () =>
    paths.forEach((path) => fs.appendFileSync(path, "x"));
assert.deepEqual(await changesUntil(flat, "new", touchAll("old/file", "polled", "new")), [
  "change polled",
  "rename new",
]);
flat.close();
await once(flat, "close");
await new Promise(setImmediate);

const deep = fs.watch(".", { recursive: true, ignore: ["skipped", /\.log$/] });
const touched = await changesUntil(deep, "old/file", touchAll("skipped/file", "old/x.log", "old/file"));
assert.deepEqual(touched, ["change old/file"]);
// These are all there before the first of them is watched.
const made = await changesUntil(deep, "a/b/c", () => fs.mkdirSync("a/b/c", { recursive: true }));
assert.deepEqual(made, ["rename a", "rename a/b", "rename a/b/c"]);
await changesUntil(deep, "moved/b/c", () => fs.renameSync("a", "moved"));
assert.deepEqual(await changesUntil(deep, "moved/b/c/d", touchAll("moved/b/c/d")), ["rename moved/b/c/d"]);
deep.close();

// More than a user may have of inotify's queues. Closing one leaves the others on that file.
const many = Array.from({ length: 200 }, () => fs.watch("polled"));
const survivor = many.pop();
for (const watcher of many) watcher.close();
assert.deepEqual(await changesUntil(survivor, "polled", touchAll("polled")), ["change polled"]);
survivor.unref();

assert.throws(() => fs.watch("missing"), { code: "ENOENT", syscall: "watch", filename: "missing" });

const controller = new AbortController();
const changes = fs.promises.watch("old", { signal: controller.signal });
const first = changes.next();
fs.rmSync("old/file");
assert.deepEqual({ ...(await first).value }, { eventType: "rename", filename: "file" });
controller.abort();
await assert.rejects(changes.next(), { name: "AbortError" });

const poll = () => new Promise((resolve) => fs.watchFile("later", { interval: 1 }, (...both) => resolve(both)));
assert.deepEqual(
  (await poll()).map((stats) => stats.ino),
  [0, 0],
);
fs.renameSync("polled", "later");
assert.deepEqual(
  (await poll()).map((stats) => stats.size),
  [2, 0],
);
fs.unwatchFile("later");

const queues = () => openFiles().filter((file) => file.includes("inotify")).length;
const before = queues();
const code = `require("fs").watch(".", { recursive: true }); require("worker_threads").parentPort.postMessage(0)`;
const worker = new Worker(code, { eval: true });
await once(worker, "message");
assert.equal(queues(), before + 1);
await worker.terminate();
assert.equal(queues(), before);

console.log("ok");
