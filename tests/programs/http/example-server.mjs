import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { request } from "node:http";
import { fileURLToPath } from "node:url";
import { complete } from "./fixtures/support.mjs";

const example = fileURLToPath(new URL("../../../examples/server.mjs", import.meta.url));
const child = spawn(process.execPath, [example, "0"], { stdio: ["ignore", "pipe", "inherit"] });
try {
  const [origin] = /http:\S+/.exec(await once(child.stdout, "data"));
  const ask = async (path) => JSON.parse((await complete(request(origin + path, { agent: false }))).body);
  assert.deepEqual(await ask("/primes"), { below: 300_000, primes: 25_997 });
  assert.deepEqual(await ask("/ping"), { queued: 0 });
} finally {
  child.kill();
}
console.log("ok");
