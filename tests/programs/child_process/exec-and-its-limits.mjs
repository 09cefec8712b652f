import assert from "node:assert/strict";
import { AsyncLocalStorage } from "node:async_hooks";
import childProcess from "node:child_process";
import { once } from "node:events";
import { promisify } from "node:util";

const exec = promisify(childProcess.exec);
const execFile = promisify(childProcess.execFile);

assert.deepEqual(await exec("echo é; echo err >&2"), { stdout: "é\n", stderr: "err\n" });
assert.deepEqual((await execFile("printf", ["a;b"], { encoding: "buffer" })).stdout, Buffer.from("a;b"));
await assert.rejects(exec("echo no >&2; exit 3"), { code: 3, killed: false, stderr: "no\n", message: /failed.*\nno/ });
await assert.rejects(execFile("weft-no-such-program"), { code: "ENOENT", cmd: "weft-no-such-program" });
await assert.rejects(execFile("yes", { maxBuffer: 5 }), {
  code: "ERR_CHILD_PROCESS_STDIO_MAXBUFFER",
  stdout: "y\ny\ny",
});
await assert.rejects(execFile("sleep", ["600"], { timeout: 5, killSignal: "SIGKILL" }), {
  signal: "SIGKILL",
  killed: true,
});
assert.deepEqual(await once(childProcess.spawn("sleep", ["600"], { timeout: 5 }), "exit"), [null, "SIGTERM"]);

const controller = new AbortController();
const aborted = execFile("sleep", ["600"], { signal: controller.signal });
controller.abort("enough");
await assert.rejects(aborted, { name: "AbortError", cause: "enough" });
assert.deepEqual(await once(aborted.child, "exit"), [null, "SIGTERM"]);

const storage = new AsyncLocalStorage();
const store = new Promise((resolve) => storage.run(7, childProcess.exec, "true", () => resolve(storage.getStore())));
assert.equal(await store, 7);

assert.throws(() => childProcess.execFile("echo", ["a\0b"]), { code: "ERR_INVALID_ARG_VALUE" });
assert.throws(() => childProcess.spawn("true", { killSignal: "SIGNONE" }), { code: "ERR_UNKNOWN_SIGNAL" });
assert.throws(() => childProcess.spawn("true", ["x".repeat(1 << 22)]), { code: "E2BIG" });
assert.throws(() => childProcess.spawn("true", { stdio: [0, 1, 99_999] }), { code: "EBADF" });
console.log("ok");
