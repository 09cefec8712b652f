// A digest depends only on the bytes: not on how they are cut, spelled, copied or streamed.
import assert from "node:assert/strict";
import crypto from "node:crypto";
import { Readable, Transform } from "node:stream";
import { buffer } from "node:stream/consumers";
import { cut, pick, random, sample } from "../zlib/fixtures/random.mjs";

function feed(hash, piece) {
  const encoding = pick(["hex", "base64", "latin1", undefined]);
  if (encoding) return hash.update(piece.toString(encoding), encoding);
  return hash.update(random(2) ? piece : new DataView(piece.buffer, piece.byteOffset, piece.length));
}

for (const name of crypto.getHashes().filter((known) => /^(md5$|sha\d|ripemd)/.test(known))) {
  const bytes = sample(random(2000));
  const expected = crypto.hash(name, bytes, "buffer");
  let hash = crypto.createHash(name);
  for (const piece of cut(bytes, 6)) {
    const copy = feed(hash, piece).copy();
    hash.update("this goes only to the original");
    hash = copy;
  }
  assert.deepEqual(hash.digest(), expected, name);
  assert.throws(() => hash.update(""), { code: "ERR_CRYPTO_HASH_FINALIZED" });

  const stream = crypto.createHash(name);
  assert.ok(stream instanceof Transform && stream instanceof crypto.Hash);
  assert.deepEqual(await buffer(Readable.from(cut(bytes, 4)).pipe(stream)), expected);
  assert.equal(stream.digest("hex"), expected.toString("hex"));

  const key = sample(random(300));
  const mac = cut(bytes, 3)
    .reduce(feed, crypto.createHmac(name, crypto.createSecretKey(key)))
    .digest();
  assert.deepEqual(crypto.createHmac(name, key).end(bytes).read(), mac);
}

// Text is UTF-8, in which a lone surrogate becomes U+FFFD.
for (const text of ["", "plain", "café", "世界 😀", "\ud800 alone", "é".repeat(5000), "a".repeat(5000)]) {
  const expected = crypto.hash("sha1", Buffer.from(text));
  assert.equal(crypto.hash("sha1", text), expected);
  assert.equal(crypto.createHash("sha1").update(text).digest("hex"), expected);
}

// Each piece of text is encoded alone, even if it holds half of a pair.
for (let round = 0; round < 30; round++) {
  const pieces = Array.from({ length: random(60) }, () =>
    pick(["", "\ud83d", "\ude00", "é", Buffer.of(0xff), "x".repeat(pick([700, 700, 700, 9000]))]),
  );
  const hash = pieces.reduce((sum, piece) => (random(9) ? sum : sum.copy()).update(piece), crypto.createHash("md5"));
  assert.equal(hash.digest("hex"), crypto.hash("md5", Buffer.concat(pieces.map((piece) => Buffer.from(piece)))));
}

console.log("ok");
