// A getter runs once, in order, even if it changes the message, posts one, or spoils the transfer.
import assert from "node:assert/strict";
import { MessageChannel, receiveMessageOnPort } from "node:worker_threads";

const { port1, port2 } = new MessageChannel();
const take = () => receiveMessageOnPort(port2)?.message;

const calls = [];
const message = {
  before: [1, 2],
  get first() {
    calls.push("first");
    delete this.removed;
    this.changed = "new";
    port1.postMessage({ inner: true });
    return 1;
  },
  removed: 0,
  changed: "old",
  get second() {
    calls.push("second");
    return structuredClone({ two: 2 });
  },
};
port1.postMessage(message);
assert.deepEqual(calls, ["first", "second"]);
assert.deepEqual(take(), { inner: true });
assert.deepEqual(take(), { before: [1, 2], first: 1, changed: "new", second: { two: 2 } });

for (const spoil of [(buffer) => buffer.transfer(), (_, port) => port.close()]) {
  const [kept, buffer, { port1: port }] = [new ArrayBuffer(8), new ArrayBuffer(8), new MessageChannel()];
  const spoiler = {
    get value() {
      return void spoil(buffer, port);
    },
  };
  assert.throws(() => port1.postMessage(spoiler, [kept, buffer, port]), { name: "DataCloneError" });
  assert.equal(kept.byteLength, 8);
  assert.equal(take(), undefined);
  port.close();
}

let trapped = 0;
const proxy = new Proxy({}, { get: () => trapped++, ownKeys: () => (trapped++, []) });
assert.throws(() => port1.postMessage({ proxy }), { name: "DataCloneError", message: /at value\.proxy\./ });
assert.equal(trapped, 0);
port1.close();
console.log("ok");
