// A reader that stops holds the writer back, and loses nothing.
import assert from "node:assert/strict";
import { once } from "node:events";
import { setImmediate as turn } from "node:timers/promises";
import { pair } from "./fixtures/pair.mjs";

{
  const { client, peer } = await pair();
  const size = 32 << 20;
  assert.equal(client.write(Buffer.alloc(size)), false);
  for (let i = 0; i < 100; i++) await turn();
  assert.ok(peer.bytesRead <= 2 * peer.readableHighWaterMark);
  assert.equal(client.writableLength, size);
  peer.resume();
  await once(client, "drain");
  client.end();
  await once(peer, "end");
  assert.equal(peer.bytesRead, size);
}

{
  const { client, peer } = await pair({ pauseOnConnect: true });
  await once(client.end("waiting"), "finish");
  await turn();
  assert.equal(peer.bytesRead, 0);
  const [chunk] = await once(peer.resume(), "data");
  // It can be transferred, and carries nothing else along.
  assert.equal(Buffer.from(structuredClone(chunk.buffer, { transfer: [chunk.buffer] })).toString(), "waiting");
}

for (const buffer of [Buffer.alloc(4), new Uint8Array(new SharedArrayBuffer(8), 2, 4)]) {
  const pieces = [];
  const first = Promise.withResolvers();
  function callback(count, bytes) {
    assert.equal(bytes, buffer);
    first.resolve();
    return pieces.push(String.fromCharCode(...bytes.subarray(0, count))) > 1;
  }
  const { client, peer } = await pair({}, { onread: { buffer, callback } });
  peer.end("0123456789");
  await first.promise;
  for (let i = 0; i < 3; i++) await turn();
  assert.deepEqual(pieces, ["0123"]);
  await once(client.resume(), "close");
  assert.deepEqual(pieces, ["0123", "4567", "89"]);
}
console.log("ok");
