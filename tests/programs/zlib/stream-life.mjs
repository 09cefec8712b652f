// The order of a stream's events, and ending it at awkward moments.
import assert from "node:assert/strict";
import { once } from "node:events";
import { promisify } from "node:util";
import zlib from "node:zlib";
import { start } from "../workers/fixtures/run.mjs";
import { sample } from "./fixtures/random.mjs";

const bytes = sample(600_000);

{
  // A write's callback finds its output delivered, in chunks no larger than asked for.
  const stream = zlib.createInflate({ chunkSize: 5000 });
  const chunks = [];
  stream.on("data", (chunk) => chunks.push(chunk));
  await new Promise((done) => stream.write(zlib.deflateSync(bytes), done));
  assert.ok(Buffer.concat(chunks).equals(bytes));
  assert.ok(chunks.every((chunk) => chunk.length <= 5000));
  stream.close();
}

{
  // After a reset, the same input gives the same output.
  const stream = zlib.createDeflateRaw({ dictionary: Buffer.from("hello") });
  const message = async () => {
    stream.write("hello, hello");
    await new Promise((done) => stream.flush(zlib.constants.Z_SYNC_FLUSH, done));
    return stream.read();
  };
  const first = await message();
  assert.notDeepEqual(await message(), first);
  stream.reset();
  assert.deepEqual(await message(), first);
  stream.close();
}

{
  // A flush just before the end adds nothing.
  const stream = zlib.createGzip();
  stream.write("hello");
  stream.flush();
  assert.deepEqual(Buffer.concat(await stream.end().toArray()), zlib.gzipSync("hello"));
}

{
  // Destroying it with a step under way on another core.
  const stream = zlib.createGzip().on("data", assert.fail);
  stream.write(bytes);
  await once(stream.destroy(), "close");
}

if (process.versions.weft) {
  // A step works on a copy of its input.
  const input = Buffer.from(bytes);
  const packing = promisify(zlib.gzip)(input);
  input.fill(0);
  assert.ok(zlib.gunzipSync(await packing).equals(bytes));
}

// Terminating a worker with steps under way and queued.
const worker = start(({ parentPort }) => {
  for (let i = 0; i < 20; i++) require("node:zlib").createGzip().end(Buffer.alloc(4e6)).resume();
  parentPort.postMessage("started");
});
await once(worker, "message");
await worker.terminate();
assert.ok(zlib.gunzipSync(await promisify(zlib.gzip)(bytes)).equals(bytes));

console.log("ok");
