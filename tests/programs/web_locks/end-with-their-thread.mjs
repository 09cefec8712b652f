import assert from "node:assert";
import { once } from "node:events";
import { Worker } from "node:worker_threads";

const { locks } = navigator;
const names = (entries) => entries.map(({ name }) => name);

/** A worker that holds "theirs" and waits for "ours", and then runs `ending`. */
async function holder(ending) {
  const code = `
    const { parentPort } = require("node:worker_threads");
    navigator.locks.request("ours", () => {});
    navigator.locks.request("theirs", () => new Promise(() => parentPort.postMessage("holding"))).catch((error) => {
      parentPort.postMessage(error.name);
    });
    parentPort.on("message", () => { ${ending} });`;
  const worker = new Worker(code, { eval: true }).on("error", () => {});
  await once(worker, "message");
  return worker;
}

await locks.request("ours", async () => {
  for (const ending of ["process.exit()", "throw new Error()", "parentPort.close()", "for (;;);"]) {
    const worker = await holder(ending);
    const exited = new Promise((resolve) => worker.on("exit", resolve));
    const granted = locks.request("theirs", (lock) => lock.name);
    const { held, pending } = await locks.query();
    assert.deepStrictEqual(
      [names(held), names(pending)],
      [
        ["ours", "theirs"],
        ["ours", "theirs"],
      ],
    );
    assert.notStrictEqual(held[0].clientId, held[1].clientId);
    worker.postMessage("end");
    if (ending.startsWith("for")) worker.terminate();
    await exited;
    assert.strictEqual(await granted, "theirs");
    assert.deepStrictEqual((await locks.query()).pending, []);
  }

  const worker = await holder("");
  const [[told]] = await Promise.all([once(worker, "message"), locks.request("theirs", { steal: true }, () => {})]);
  assert.strictEqual(told, "AbortError");
  await worker.terminate();
});
console.log("ok");
