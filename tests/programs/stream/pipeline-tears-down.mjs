import assert from "node:assert/strict";
import { compose, PassThrough, Readable, Writable } from "node:stream";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";

async function* upper(source) {
  for await (const chunk of source) yield String(chunk).toUpperCase();
}

assert.equal(await pipeline(["a", "b"], new PassThrough(), upper, text), "AB");
assert.equal(await text(compose(Readable.from(["a", "b"]), upper, new PassThrough())), "AB");
assert.equal(await text(compose(new PassThrough(), upper).end("c")), "C");

// The cause is reported, not the premature closes that follow from it.
{
  const failure = new Error("refused");
  let cleanedUp = false;
  const source = Readable.from(
    (function* () {
      try {
        for (;;) yield "x";
      } finally {
        cleanedUp = true;
      }
    })(),
  );
  const middle = new PassThrough();
  const sink = new Writable({ write: (_chunk, _encoding, callback) => callback(failure) });
  await assert.rejects(pipeline(source, middle, sink), failure);
  assert.deepEqual([source.destroyed, middle.destroyed, cleanedUp], [true, true, true]);
}

{
  const controller = new AbortController();
  const streams = [new PassThrough(), new PassThrough()];
  const running = pipeline(...streams, { signal: controller.signal });
  controller.abort("enough");
  await assert.rejects(running, { name: "AbortError", cause: "enough" });
  assert.ok(streams.every((stream) => stream.destroyed));
}

{
  const open = new PassThrough();
  await pipeline(Readable.from(["a"]), open, { end: false });
  await pipeline(["b"], open);
  assert.equal(await text(open), "ab");
}

// Destroying a composition destroys its parts.
{
  const parts = [new PassThrough(), new PassThrough(), new PassThrough()];
  const failure = new Error("stop");
  await assert.rejects(text(compose(...parts).destroy(failure)), failure);
  assert.ok(parts.every((part) => part.destroyed));
}

console.log("ok");
