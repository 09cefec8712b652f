// A socket takes over either end of a pipe, and closes it.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";

const folder = fs.mkdtempSync(join(tmpdir(), "weft-net-"));
const path = join(folder, "fifo");
assert.equal(spawnSync("mkfifo", [path]).status, 0);

function openPipe() {
  const fds = [fs.openSync(path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK), fs.openSync(path, "w")];
  const reader = new net.Socket({ fd: fds[0], readable: true, writable: false });
  return { fds, reader, writer: new net.Socket({ fd: fds[1], readable: false, writable: true }) };
}

{
  const { fds, reader, writer } = openPipe();
  const message = "many times the size of a pipe ".repeat(50_000);
  const closed = Promise.all([once(reader, "close"), once(writer, "close")]);
  writer.end(message);
  assert.equal(await text(reader), message);
  await closed;
  for (const fd of fds) assert.throws(() => fs.fstatSync(fd), { code: "EBADF" });
}

{
  const { reader, writer } = openPipe();
  await once(reader.destroy(), "close");
  writer.write("to nobody");
  const [error] = await once(writer, "error");
  assert.deepEqual([error.message, error.code, error.syscall], ["write EPIPE", "EPIPE", "write"]);
}

const file = fs.openSync(import.meta.filename);
assert.throws(() => new net.Socket({ fd: file }), {
  code: "ERR_INVALID_FD_TYPE",
  message: "Unsupported fd type: FILE",
});
fs.closeSync(file);

fs.rmSync(folder, { recursive: true });
console.log("ok");
