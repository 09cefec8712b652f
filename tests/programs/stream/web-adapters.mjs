import assert from "node:assert/strict";
import { compose, Duplex, PassThrough, Readable, Writable } from "node:stream";
import { text } from "node:stream/consumers";
import { finished, pipeline } from "node:stream/promises";

const upper = () =>
  new TransformStream({ transform: (chunk, controller) => controller.enqueue(String(chunk).toUpperCase()) });

// Through each adapter and back.
assert.equal(await text(Readable.fromWeb(Readable.toWeb(Readable.from(["a", "b"])))), "ab");
assert.equal(await text(Duplex.fromWeb(Duplex.toWeb(new PassThrough())).end("c")), "c");
assert.equal(await text(compose(upper(), new PassThrough()).end("d")), "D");

{
  const written = [];
  const sink = new WritableStream({ write: (chunk) => void written.push(chunk) });
  await pipeline(ReadableStream.from(["a", "b"]), upper(), sink);
  await finished(sink);
  assert.deepEqual(written, ["A", "B"]);
}

// Failure crosses in both directions.
const failure = new Error("broken");
{
  const source = new PassThrough();
  const reading = Readable.toWeb(source).getReader().read();
  source.destroy(failure);
  await assert.rejects(reading, failure);
}
{
  const sink = Writable.fromWeb(new WritableStream({ write: () => Promise.reject(failure) }));
  await assert.rejects(finished(sink.end("a")), failure);
}
{
  let reason;
  const source = Readable.fromWeb(new ReadableStream({ cancel: (why) => void (reason = why) }));
  await assert.rejects(finished(source.destroy(failure)), failure);
  assert.equal(reason, failure);
}

// A byte stream takes over the memory that it is given, which must not be the caller's.
{
  const chunk = Buffer.from("abc");
  const bytes = Readable.toWeb(Readable.from([chunk], { objectMode: false }), { type: "bytes" });
  assert.equal(await text(bytes), "abc");
  assert.equal(String(chunk), "abc");
}

console.log("ok");
