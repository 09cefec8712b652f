// flags: --expose-gc
import assert from "node:assert/strict";
import { receiveMessageOnPort } from "node:worker_threads";
import { Pool } from "weft:pool";
import { Channel, select } from "weft:sync";

await using pool = new Pool({ size: 4 });

// Each value reaches exactly one receiver, in its sender's order, though waits keep timing out.
const channel = new Channel(3);
const send = (id, blocking) =>
  pool.run(
    async (to, from, sync) => {
      for (let n = 0; n < 3000; n++) await (sync ? to.sendSync([from, n]) : to.send([from, n]));
    },
    [channel, id, blocking],
  );
async function drain(from) {
  const got = [];
  for (let next; !next?.done;) {
    next = await from.receive({ timeout: got.length % 2 }).catch(() => undefined);
    if (next?.value) got.push(next.value);
  }
  return got;
}
const receivers = [drain(channel), pool.run(drain, [channel]), Array.fromAsync(channel)];
await Promise.all([send(0, true), send(1, false)]);
channel.close();
const lists = await Promise.all(receivers);
assert.equal(new Set(lists.flat().map(String)).size, 6000);
assert.equal(lists.flat().length, 6000);
for (const list of lists) {
  const order = list.filter(([from]) => from === 0).map(([, n]) => n);
  assert.deepEqual(
    order,
    order.toSorted((a, b) => a - b),
  );
}

// A send that fails keeps its buffer.
const [full, buffer] = [new Channel(1), new ArrayBuffer(4)];
assert.throws(() => full.sendSync(() => {}), { name: "DataCloneError" });
full.sendSync("only");
await assert.rejects(full.send(buffer, { transfer: [buffer], timeout: 1 }), { name: "TimeoutError" });
const waiting = full.send(buffer, { transfer: [buffer] });
full.close();
await assert.rejects(waiting, { code: "ERR_CHANNEL_CLOSED" });
assert.equal(buffer.byteLength, 4);
assert.deepEqual(
  [full.receiveSync(), full.receiveSync()],
  [
    { value: "only", done: false },
    { value: undefined, done: true },
  ],
);

const [a, b] = [new Channel(2), new Channel(2)];
await assert.rejects(select([a, b], { timeout: 1 }), { name: "TimeoutError" });
const selecting = select([a, b]);
b.sendSync("b");
a.sendSync("a");
const first = await selecting;
assert.ok(first.channel === a && first.value === "a");
assert.equal((await select([full, b])).value, "b");
assert.ok((await select([a, full])).done);

// A message keeps a channel alive when no thread knows it.
const { port1, port2 } = new MessageChannel();
(() => {
  const forgotten = new Channel(1);
  forgotten.sendSync("kept");
  port1.postMessage(forgotten);
})();
for (let i = 0; i < 3; i++) await new Promise((resolve) => setTimeout(resolve, 1, gc()));
assert.equal(receiveMessageOnPort(port2).message.receiveSync().value, "kept");
port1.close();
console.log("ok");
