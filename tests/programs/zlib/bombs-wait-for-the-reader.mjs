// A little input that expands a thousandfold is expanded only as fast as it is read.
import assert from "node:assert/strict";
import { once } from "node:events";
import { promisify } from "node:util";
import zlib from "node:zlib";

const MIB = 2 ** 20;
const member = zlib.gzipSync(Buffer.alloc(MIB));
const members = Array(64).fill(member);

/** Long enough for a stream that ignored its reader to expand everything: other work does so twice. */
async function idle() {
  for (let i = 0; i < 2; i++) for await (const _ of zlib.createGunzip().end(Buffer.concat(members)));
}

const whole = zlib.createGunzip().end(Buffer.concat(members));
const piecemeal = zlib.createGunzip();
for (const piece of members) piecemeal.write(piece);
piecemeal.end();

const web = new DecompressionStream("gzip");
const writer = web.writable.getWriter();
let taken = false;
const writing = writer.write(await promisify(zlib.gzip)(Buffer.alloc(64 * MIB))).then(() => (taken = true));

await Promise.all([once(whole, "readable"), once(piecemeal, "readable")]);
await idle();

for (const stream of [whole, piecemeal]) {
  assert.ok(stream.readableLength <= MIB, `${stream.readableLength} bytes lie unread`);
  let size = 0;
  for await (const chunk of stream) size += chunk.length;
  assert.equal(size, 64 * MIB);
}

// Node expands a chunk of a Web stream all at once.
if (process.versions.weft) assert.equal(taken, false);
const closing = writer.close();
let size = 0;
for await (const chunk of web.readable) size += chunk.length;
assert.equal(size, 64 * MIB);
await Promise.all([writing, closing]);

console.log("ok");
