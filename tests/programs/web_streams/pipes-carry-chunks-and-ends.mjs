import assert from "node:assert";

const turn = () => new Promise((resolve) => setImmediate(resolve));

// Text survives being cut inside a surrogate pair, and inside a character's bytes.
const text = "a😀한글";
const singleBytes = new TransformStream({
  transform: (bytes, controller) => bytes.forEach((byte) => controller.enqueue(Uint8Array.of(byte))),
});
const decoded = ReadableStream.from(text.split(""))
  .pipeThrough(new TextEncoderStream())
  .pipeThrough(singleBytes)
  .pipeThrough(new TextDecoderStream());
assert.deepStrictEqual(await Array.fromAsync(decoded), [...text]);

// A long queue keeps its order.
const numbers = Array.from({ length: 50_000 }, (_, index) => index);
const written = [];
await new ReadableStream({
  start(controller) {
    for (const number of numbers) controller.enqueue(number);
    controller.close();
  },
}).pipeTo(new WritableStream({ write: (number) => void written.push(number) }, { highWaterMark: Infinity }));
assert.deepStrictEqual(written, numbers);

// A stalled sink stops the source, and an abort reaches both ends once the sink has finished its write.
const events = [];
const stall = Promise.withResolvers();
const aborter = new AbortController();
const source = new ReadableStream(
  {
    pull: (controller) => controller.enqueue(events.push("pull")),
    cancel: (reason) => void events.push(`cancel ${reason}`),
  },
  { highWaterMark: 0 },
);
const sink = new WritableStream({ write: () => stall.promise, abort: (reason) => void events.push(`abort ${reason}`) });
const piped = source.pipeTo(sink, { signal: aborter.signal });
await turn();
aborter.abort("enough");
await turn();
assert.deepStrictEqual(events, ["pull"]);
stall.resolve();
await assert.rejects(piped, (reason) => reason === "enough");
assert.deepStrictEqual(events, ["pull", "abort enough", "cancel enough"]);
assert.deepStrictEqual([source.locked, sink.locked], [false, false]);
console.log("ok");
