import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import { text } from "node:stream/consumers";
import { Worker } from "node:worker_threads";
import { makeTree } from "./fixtures/tree.mjs";

const root = makeTree();
const file = `${root}/text`;
const echo = new Worker(
  `const { parentPort: port } = require("worker_threads"); port.on("message", (m) => port.postMessage(m))`,
  { eval: true },
);

// Large ASCII text becomes a string without being copied.
for (const contents of ["", "\ufeffé\r\n", "a".repeat(65536), "b".repeat(300_000), `${"c".repeat(300_000)}丁`]) {
  fs.writeFileSync(file, contents);
  assert.equal(await fs.promises.readFile(file, "utf8"), contents);
  assert.equal(await text(fs.createReadStream(file, "utf8")), contents);
  assert.deepEqual(Buffer.from(await (await fs.openAsBlob(file)).arrayBuffer()), fs.readFileSync(file));
  echo.postMessage(fs.readFileSync(file, "utf8"));
  assert.deepEqual(await once(echo, "message"), [contents]);
}
await echo.terminate();

// The rest of a file that has been read in part, and a file that reports no size.
const fd = fs.openSync(file);
fs.readSync(fd, Buffer.alloc(300_000));
assert.equal(fs.readFileSync(fd, "utf8"), "丁");
assert.match(fs.readFileSync("/proc/self/status", "utf8"), /^Name:.*\nPid:/s);

// Large enough for several threads to read, and at the sizes where the way of reading changes.
const numbers = Buffer.from(Uint32Array.from({ length: 2_300_001 }, (_, i) => i).buffer);
for (const size of [4096, 4097, 65535, 65537, numbers.length]) {
  fs.writeFileSync(`${root}/numbers`, numbers.subarray(0, size));
  assert.ok(fs.readFileSync(`${root}/numbers`).equals(numbers.subarray(0, size)));
}
const handle = await fs.promises.open(`${root}/numbers`);
await handle.read(Buffer.alloc(5));
assert.ok((await handle.readFile()).equals(numbers.subarray(5)));
assert.equal((await handle.read(null, null, null, null)).bytesRead, 0);
await handle.close();
fs.truncateSync(`${root}/numbers`, 2 ** 31);
assert.throws(() => fs.readFileSync(`${root}/numbers`), { code: "ERR_FS_FILE_TOO_LARGE" });

// As graceful-fs does.
class Reopening extends fs.ReadStream {
  open() {
    fs.open(file, (_, opened) => this.emit("open", (this.fd = opened)));
  }
}
assert.equal(await text(new Reopening("elsewhere", { end: 2 })), "ccc");

const made = fs.mkstempSync(`${root}/t-`);
assert.deepEqual([fs.fstatSync(made.fd).ino, fs.statSync(made.path).mode & 0o777], [fs.statSync(made.path).ino, 0o600]);
const scratch = fs.mkdtempDisposableSync(`${root}/d-`);
fs.writeFileSync(`${scratch.path}/file`, "");
scratch[Symbol.dispose]();
assert.ok(!fs.existsSync(scratch.path));

console.log("ok");
