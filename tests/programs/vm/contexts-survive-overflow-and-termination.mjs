import assert from "node:assert/strict";
import { once } from "node:events";
import vm from "node:vm";
import { Worker } from "node:worker_threads";

const source = `require("worker_threads").parentPort.postMessage(0); for (;;) require("vm").runInNewContext("a = 1");`;
for (let delay = 0; delay < 10; delay++) {
  const worker = new Worker(source, { eval: true });
  await once(worker, "message");
  await new Promise((resolve) => setTimeout(resolve, delay));
  assert.equal(await worker.terminate(), 1);
}

function atTheEndOfTheStack() {
  try {
    return atTheEndOfTheStack();
  } catch {
    return vm.createContext({ a: 1 });
  }
}
assert.equal(vm.runInContext("a", atTheEndOfTheStack()), 1);
console.log("ok");
