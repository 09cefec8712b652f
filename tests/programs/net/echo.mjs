// Bytes come back whole and in order, over each kind of socket, however they are written.
import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import net from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";

const folder = mkdtempSync(join(tmpdir(), "weft-net-"));
const path = join(folder, "socket");

let seed = 1;
const random = (limit) => (seed = (seed * 48271) % 0x7fffffff) % limit;
const ENCODINGS = ["utf8", "latin1", "utf16le", "ascii", "buffer"];

function writeAtRandom(socket) {
  const expected = [];
  for (let i = 0; i < 300; i++) {
    const text = ["plain", "café", "日本\ud800"][random(3)].repeat([0, 1, 300, 30000][random(4)]) + i;
    const encoding = ENCODINGS[random(ENCODINGS.length)];
    expected.push(Buffer.from(text, encoding === "buffer" ? "utf8" : encoding));
    if (random(20) === 0) socket.cork();
    if (encoding === "buffer") socket.write(expected.at(-1));
    else socket.write(text, encoding);
    if (random(5) === 0) socket.uncork();
  }
  // More pieces than one system call takes.
  socket.cork();
  for (let i = 0; i < 2500; i++) socket.write(expected[expected.push(Buffer.alloc(1100, i)) - 1]);
  socket.end();
  return Buffer.concat(expected);
}

for (const where of [{ port: 0, host: "127.0.0.1" }, { path }, { path: `\0${path}` }]) {
  const server = net.createServer({ allowHalfOpen: true }, (socket) => socket.pipe(socket)).listen(where);
  await once(server, "listening");
  for (const waits of [true, false]) {
    const socket = net.connect({ ...where, port: server.address().port });
    if (waits) await once(socket, "connect");
    const expected = writeAtRandom(socket);
    assert.ok((await buffer(socket)).equals(expected));
    assert.deepEqual([socket.bytesRead, socket.bytesWritten], [expected.length, expected.length]);
  }
  await once(server.close(), "close");
  assert.ok(!existsSync(path));
}

rmSync(folder, { recursive: true });
console.log("ok");
