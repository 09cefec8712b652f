import assert from "node:assert";
import { once } from "node:events";
import { Worker } from "node:worker_threads";

const numbers = Array.from({ length: 2000 }, (_, index) => index);
const transferred = (stream) => structuredClone(stream, { transfer: [stream] });

function start(code, workerData = []) {
  const prelude = `const { parentPort, workerData } = require("node:worker_threads");
    parentPort.on("message", () => {});`;
  return new Worker(prelude + code, { eval: true, workerData, transferList: workerData });
}

// All three kinds at once: the worker only joins streams whose code runs here.
{
  const results = [];
  const closed = Promise.withResolvers();
  const worker = start("workerData[0].pipeThrough(workerData[1]).pipeTo(workerData[2]);", [
    ReadableStream.from(numbers),
    new TransformStream({ transform: (number, controller) => controller.enqueue({ number }) }),
    new WritableStream({ write: ({ number }) => void results.push(number), close: closed.resolve }),
  ]);
  await closed.promise;
  assert.deepStrictEqual(results, numbers);
  await worker.terminate();
}

// An error does not overtake the chunks that were sent before it.
{
  const failing = ReadableStream.from(
    (function* () {
      yield* numbers;
      throw new RangeError("late");
    })(),
  );
  const results = [];
  await assert.rejects(async () => {
    for await (const number of transferred(failing)) results.push(number);
  }, new RangeError("late"));
  assert.deepStrictEqual(results, numbers);
}

// A reader that stops leaves the source only a bounded way ahead, and its cancellation arrives.
{
  let pulls = 0;
  const cancelled = Promise.withResolvers();
  const endless = new ReadableStream({ pull: (controller) => controller.enqueue(pulls++), cancel: cancelled.resolve });
  const reader = transferred(endless).getReader();
  for (const number of numbers) assert.strictEqual((await reader.read()).value, number);
  await reader.cancel("enough");
  assert.strictEqual(await cancelled.promise, "enough");
  assert.ok(pulls < numbers.length + 300, `${pulls} pulls`);
}

// A chunk that cannot be cloned fails both ends.
{
  const aborted = Promise.withResolvers();
  const writer = transferred(new WritableStream({ abort: aborted.resolve })).getWriter();
  await assert.rejects(
    writer.write(() => {}),
    { name: "DataCloneError" },
  );
  assert.strictEqual((await aborted.promise).name, "DataCloneError");
}

// A thread that ends errors the streams that it serves.
{
  const worker = start(`const both = [new ReadableStream(), new WritableStream()];
    parentPort.postMessage(both, both);`);
  const [[readable, writable]] = await once(worker, "message");
  const gone = { code: "ERR_INVALID_STATE", message: /other end/ };
  await Promise.all([
    assert.rejects(readable.getReader().read(), gone),
    assert.rejects(writable.getWriter().closed, gone),
    worker.terminate(),
  ]);
}

// A refused transfer takes nothing, and streams that nobody waits on let the process end.
const transform = new TransformStream();
assert.throws(() => structuredClone(0, { transfer: [transform, transform.readable] }), { name: "DataCloneError" });
assert.deepStrictEqual([transform.readable.locked, transform.writable.locked], [false, false]);
transferred(transform);
console.log("ok");
