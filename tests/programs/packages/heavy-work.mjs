// Large packages that do their work inside workers.
import assert from "node:assert/strict";
import { once } from "node:events";
import { promisify } from "node:util";
import { Worker, isMainThread, parentPort, workerData } from "node:worker_threads";

const jobs = {
  async typescript() {
    const { default: ts } = await import("typescript-js");
    const options = { noEmit: true, strict: true, types: [], lib: ["lib.es5.d.ts"] };
    const host = ts.createCompilerHost(options);
    const { readFile } = host;
    host.readFile = (name) => (name === "input.ts" ? "const n: number = [1].map(String)[0];" : readFile(name));
    return ts.getPreEmitDiagnostics(ts.createProgram(["input.ts"], options, host)).map((it) => it.messageText);
  },
  async terser() {
    const { minify } = await import("terser");
    return (await minify("function twice(number) { return number * 2; } log(twice(21));", { toplevel: true })).code;
  },
  async bcrypt() {
    const { compareSync, hashSync } = await import("bcryptjs");
    const hash = hashSync("secret", 6);
    return [compareSync("secret", hash), compareSync("Secret", hash)];
  },
  async md5() {
    return (await import("hash-wasm")).md5("abc");
  },
};

if (isMainThread) {
  const run = async (name) => (await once(new Worker(new URL(import.meta.url), { workerData: name }), "message"))[0];
  assert.deepEqual(await Promise.all(Object.keys(jobs).map(run)), [
    ["Type 'string' is not assignable to type 'number'."],
    "log(2*21);",
    [true, false],
    "900150983cd24fb0d6963f7d28e17f72",
  ]);

  // fflate starts workers of its own, from source text.
  const { gunzip, gzip, unzip, zip } = await import("fflate");
  const data = Uint8Array.from({ length: 1 << 20 }, (_, i) => (i * i) % 251);
  const packed = await promisify(gzip)(data);
  assert.ok(packed.length < data.length / 10);
  assert.deepEqual(await promisify(gunzip)(packed), data);
  const files = await promisify(unzip)(await promisify(zip)({ a: data, b: data }));
  assert.deepEqual({ ...files }, { a: data, b: data });
  console.log("ok");
} else {
  parentPort.postMessage(await jobs[workerData]());
}
