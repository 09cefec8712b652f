// A compressor's memory is outside the heap. Streams that a program drops unfinished must still be collected.
import assert from "node:assert/strict";
import zlib from "node:zlib";

const before = process.memoryUsage.rss();
// Together they touch over a gigabyte.
for (let i = 0; i < 8000; i++) await new Promise((done) => zlib.createGzip().write("abandoned", done));
const growth = process.memoryUsage.rss() - before;
assert.ok(growth < 400e6, `grew by ${growth} bytes`);

console.log("ok");
