// However a byte source and a tee's readers cut the data, each branch gets exactly that data.
import assert from "node:assert";

let seed = 7;
const upTo = (limit) => 1 + ((seed = (seed * 48271) % 2147483647) % limit);

function sourceOf(data) {
  let sent = 0;
  return new ReadableStream({
    type: "bytes",
    pull(controller) {
      const request = upTo(2) === 1 ? controller.byobRequest : null;
      const piece = data.slice(sent, sent + upTo(request?.view.length ?? 40));
      sent += piece.length;
      if (piece.length === 0) {
        controller.close();
        controller.byobRequest?.respond(0);
      } else if (request) {
        request.view.set(piece);
        request.respond(piece.length);
      } else {
        controller.enqueue(piece);
      }
    },
  });
}

/** Takes a new reader, of either kind, for each read. A tee queues bytes, and a `min` beyond its last is an error. */
async function collect(stream, useMin) {
  const bytes = [];
  for (let result; !result?.done;) {
    const size = upTo(30);
    const isByob = upTo(3) > 1;
    const reader = stream.getReader(isByob ? { mode: "byob" } : {});
    result = await (isByob ? reader.read(new Uint8Array(size), { min: useMin ? upTo(size) : 1 }) : reader.read());
    bytes.push(...(result.value ?? []));
    reader.releaseLock();
  }
  return Uint8Array.from(bytes);
}

for (let round = 0; round < 40; round++) {
  const data = Uint8Array.from({ length: upTo(600) }, () => upTo(255));
  assert.deepStrictEqual(await collect(sourceOf(data), true), data);
  assert.deepStrictEqual(
    await Promise.all(
      sourceOf(data)
        .tee()
        .map((branch) => collect(branch, false)),
    ),
    [data, data],
  );
}

// A small Buffer shares its memory with others, so a byte stream must not take that away.
const pooled = Buffer.from("abc");
const start = (controller) => controller.enqueue(pooled);
assert.throws(() => new ReadableStream({ type: "bytes", start }), TypeError);
assert.strictEqual(pooled.toString(), "abc");
console.log("ok");
