// UDP: whole messages arrive, with their sender.
import assert from "node:assert/strict";
import dgram from "node:dgram";
import { once } from "node:events";
import net from "node:net";

const address = "127.0.0.1";
const send = (socket, ...args) =>
  new Promise((resolve) => socket.send(...args, (error, size) => resolve(error ?? size)));

const receiveBlockList = new net.BlockList();
const receiver = dgram.createSocket({ type: "udp4", receiveBlockList, recvBufferSize: 100_000 });
const { port } = receiver.bindSync({ address });
const sender = dgram.createSocket("udp4");
assert.throws(() => sender.setTTL(5), { message: "setTTL EBADF" });

const large = "x".repeat(65_507);
for (const [args, expected] of [
  [["café"], "café"],
  [[""], ""],
  [[large], large],
  [[Buffer.from("0123456789"), 2, 3], "234"],
  [[["a", Buffer.from("b"), new DataView(Uint8Array.of(0, 99).buffer, 1)]], "abc"],
]) {
  const [size, [data, from]] = await Promise.all([send(sender, ...args, port, address), once(receiver, "message")]);
  assert.equal(`${data}`, expected);
  assert.deepEqual(from, { address, family: "IPv4", port: sender.address().port, size });
}
assert.equal((await send(sender, `${large}x`, port, address)).message, `send EMSGSIZE ${address}:${port}`);

sender.connect(port, address);
await once(sender, "connect");
assert.deepEqual(sender.remoteAddress(), { address, family: "IPv4", port });
assert.throws(() => sender.send("x", 0, 1, port, address), { code: "ERR_SOCKET_DGRAM_IS_CONNECTED" });

const blocked = dgram.createSocket("udp4");
receiveBlockList.addAddress(blocked.bindSync({ address: "127.0.0.2" }).address);
const heard = once(receiver, "message");
await send(blocked, "unheard", port, address);
sender.send("heard");
assert.equal(`${(await heard)[0]}`, "heard");
sender.disconnect();
assert.throws(() => sender.remoteAddress(), { code: "ERR_SOCKET_DGRAM_NOT_CONNECTED" });

assert.equal(sender.setTTL(5), 5);
assert.throws(() => sender.setTTL(256), { message: "setTTL EINVAL" });
assert.equal(receiver.getRecvBufferSize(), 200_000);

const second = dgram.createSocket("udp4").bind(port, address);
assert.equal((await once(second, "error"))[0].message, `bind EADDRINUSE ${address}:${port}`);

await Promise.all([receiver, sender, blocked, second].map((socket) => once(socket.close(), "close")));
assert.throws(() => sender.close(), { code: "ERR_SOCKET_DGRAM_NOT_RUNNING" });
console.log("ok");
