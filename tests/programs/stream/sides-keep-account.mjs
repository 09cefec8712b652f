// What `finished`, `pipe` and the end of each side wait for.

import assert from "node:assert/strict";
import { once } from "node:events";
import { finished, PassThrough, Readable, Writable } from "node:stream";
import { setImmediate as turn } from "node:timers/promises";

// With its one side left out, a stream is still not finished until it stops.
{
  const stream = new Readable({ read() {} });
  const calls = [];
  finished(stream, { readable: false }, (error) => calls.push(error));
  await turn();
  assert.deepEqual(calls, []);
  await once(stream.destroy(), "close");
  assert.deepEqual(calls, [undefined]);
}

// A writable side is not finished while `_final` is at work.
{
  let release;
  const stream = new Writable({ autoDestroy: false, final: (callback) => (release = callback) }).end();
  let calls = 0;
  finished(stream, () => calls++);
  await turn();
  assert.equal(calls, 0);
  release();
  await turn();
  assert.equal(calls, 1);
}

// A read that gets just what it asked for does not end the stream. The next one does.
{
  const stream = new Readable({ read() {} });
  stream.push("ab");
  stream.push(null);
  assert.equal(String(stream.read(2)), "ab");
  await turn();
  assert.equal(stream.readableEnded, false);
  assert.equal(stream.read(2), null);
  await once(stream, "end");
}

// A destination that is full holds the others back, until it is unpiped.
{
  const source = Readable.from(["a", "b", "c"]);
  const stuck = source.pipe(new Writable({ highWaterMark: 1, write() {} }));
  const other = source.pipe(new PassThrough({ encoding: "utf8" }));
  await turn();
  assert.equal(other.read(), "a");
  source.unpipe(stuck);
  assert.equal((await other.toArray()).join(""), "bc");
}

// `Readable.from` runs the `destroy` of its options, and then stops the iterator with that one's error.
{
  const seen = [];
  const source = { next: () => ({ value: 1 }), throw: (error) => (seen.push(error.message), { done: true }) };
  const destroy = (error, callback) => callback(new Error(`after ${error.message}`));
  const stream = Readable.from({ [Symbol.iterator]: () => source }, { destroy });
  const [error] = await once(stream.destroy(new Error("first")), "error");
  assert.deepEqual([error.message, ...seen], ["after first", "after first"]);
}

// Packages set the flags of a writable side by hand.
{
  const stream = new Writable();
  stream._writableState.ending = true;
  assert.deepEqual([stream.writable, stream.writableEnded, stream.writableFinished], [false, true, false]);
  stream._writableState.finished = true;
  assert.equal(stream.writableFinished, true);
}

console.log("ok");
