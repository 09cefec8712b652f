const assert = require("node:assert/strict");
const { spawnSync } = require("node:child_process");
const { setImmediate } = require("node:timers/promises");

async function collect() {
  await setImmediate();
  globalThis.gc();
  await setImmediate();
}

async function main() {
  const controller = new AbortController();
  const order = [];
  const unobserved = [AbortSignal.any([controller.signal]), AbortSignal.timeout(1e6)].map((it) => new WeakRef(it));
  AbortSignal.any([AbortSignal.any([controller.signal])]).onabort = ({ target }) => order.push(target.reason);
  controller.signal.onabort = () => order.push("source");
  const timedOut = new Promise((resolve) => {
    AbortSignal.any([AbortSignal.timeout(100)]).addEventListener("abort", ({ target }) => resolve(target.reason.name));
  });
  const keepAlive = setInterval(() => {}, 1000);

  await collect();
  assert.deepEqual(
    unobserved.map((ref) => ref.deref()),
    [undefined, undefined],
  );
  controller.abort("dependent");
  assert.deepEqual(order, ["source", "dependent"]);
  assert.equal(await timedOut, "TimeoutError");
  clearInterval(keepAlive);
  console.log("ok");
}

if (globalThis.gc) main();
else process.exitCode = spawnSync(process.execPath, ["--expose-gc", __filename], { stdio: "inherit" }).status ?? 1;
