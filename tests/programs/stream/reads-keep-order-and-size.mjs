// Whatever the sizes of pushes, reads and unshifts, the bytes come out once and in order.
import assert from "node:assert/strict";
import { Readable } from "node:stream";

let seed = 7;
const random = (limit) => (seed = (seed * 48271) % 2147483647) % limit;

for (let round = 0; round < 50; round++) {
  const bytes = Buffer.from(Array.from({ length: random(3000) }, () => random(256)));
  let offset = 0;
  const stream = new Readable({
    highWaterMark: random(200),
    read() {
      const push = () => this.push(offset < bytes.length ? bytes.subarray(offset, (offset += 1 + random(9))) : null);
      if (random(8) === 0) process.nextTick(push);
      else push();
    },
  });
  const pieces = [];
  stream.on("readable", () => {
    for (let size, piece; (piece = stream.read((size = 1 + random(40)))) !== null;) {
      if (offset < bytes.length) assert.equal(piece.length, size);
      const kept = 1 + random(piece.length);
      pieces.push(piece.subarray(0, kept));
      stream.unshift(piece.subarray(kept));
    }
  });
  await new Promise((resolve) => stream.on("close", resolve));
  assert.deepEqual(Buffer.concat(pieces), bytes);
}

// A character split between chunks arrives whole.
const split = Readable.from(
  [...Buffer.from("가나다")].map((byte) => Buffer.of(byte)),
  { objectMode: false },
);
assert.equal((await split.setEncoding("utf8").toArray()).join(""), "가나다");

console.log("ok");
