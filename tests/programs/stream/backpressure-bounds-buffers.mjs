import assert from "node:assert/strict";
import { PassThrough, Readable, Writable } from "node:stream";
import { finished } from "node:stream/promises";

const options = { objectMode: true, highWaterMark: 2 };
let produced = 0;
const source = new Readable({
  ...options,
  read() {
    this.push(produced < 100 ? produced++ : null);
  },
});

// The slower of two destinations sets the pace.
const [fast, slow] = [[], []];
let lead = 0;
const fastSink = new Writable({
  ...options,
  write(value, _encoding, callback) {
    fast.push(value);
    callback();
  },
});
const slowSink = new Writable({
  ...options,
  write(value, _encoding, callback) {
    lead = Math.max(lead, produced - slow.push(value));
    setImmediate(callback);
  },
});
const middle = source.pipe(new PassThrough(options));
await Promise.all([finished(middle.pipe(fastSink)), finished(middle.pipe(slowSink))]);

const all = Array.from({ length: 100 }, (_, index) => index);
assert.deepEqual(fast, all);
assert.deepEqual(slow, all);
assert.ok(lead <= 10, `the source ran ${lead} ahead`);
console.log("ok");
