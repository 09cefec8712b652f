import assert from "node:assert/strict";
import { Duplex, Readable, Writable } from "node:stream";

function record(stream, log) {
  for (const name of ["finish", "end", "error"]) stream.on(name, () => log.push(name));
  return new Promise((resolve) => stream.on("close", resolve));
}

{
  const log = [];
  const step =
    (name) =>
    (...args) => {
      log.push(name);
      setImmediate(args.at(-1));
    };
  const hooks = ["construct", "write", "writev", "final", "destroy"].map((name) => [name, step(name)]);
  const stream = new Writable(Object.fromEntries(hooks));
  stream.write("a", () => log.push("a written"));
  stream.end("b", () => log.push("ended"));
  await record(stream, log);
  assert.deepEqual(log, ["construct", "writev", "a written", "final", "ended", "finish", "destroy"]);
}

// A failed write fails those behind it, and both sides report one error.
{
  const log = [];
  const failure = new Error("disk full");
  const stream = new Duplex({ read() {}, write: (_chunk, _encoding, callback) => setImmediate(callback, failure) });
  stream.write("a", (error) => log.push(error));
  stream.write("b", (error) => log.push(error));
  await record(stream, log);
  assert.deepEqual(log, [failure, failure, "error"]);
  assert.equal(stream._readableState.errored, failure);
  assert.equal(stream._writableState.errored, failure);
}

// A read that comes before `_construct` is not forgotten, even with nothing to read ahead.
{
  const stream = new Readable({
    highWaterMark: 0,
    construct: (callback) => setImmediate(callback),
    read() {
      this.push("a");
      this.push(null);
    },
  });
  assert.deepEqual(await stream.toArray(), [Buffer.from("a")]);
}

// Packages inherit without `class`.
{
  function Old() {
    Duplex.call(this);
  }
  Object.setPrototypeOf(Old.prototype, Duplex.prototype);
  assert.ok(new Old() instanceof Writable);
  assert.ok(Readable() instanceof Readable);
}

assert.throws(() => new Writable().write(1), { code: "ERR_INVALID_ARG_TYPE" });
assert.throws(() => new Writable().write(null), { code: "ERR_STREAM_NULL_VALUES" });
assert.throws(() => new Duplex({ readableHighWaterMark: -1 }), /options\.readableHighWaterMark/);
console.log("ok");
