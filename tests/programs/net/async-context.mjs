// A socket's callbacks run in the context in which it was opened, and a write's in that of the write.
import assert from "node:assert/strict";
import { AsyncLocalStorage } from "node:async_hooks";
import dgram from "node:dgram";
import net from "node:net";

const storage = new AsyncLocalStorage();
const storeAt = (emitter, name) => new Promise((resolve) => emitter.once(name, () => resolve(storage.getStore())));

const server = storage.run("server", () =>
  net.createServer((socket) => socket.resume().write("x")).listen(0, "127.0.0.1"),
);
assert.equal(await storeAt(server, "listening"), "server");
const client = storage.run("client", () => net.connect(server.address().port, "127.0.0.1"));
const stores = [storeAt(server, "connection"), storeAt(client, "connect"), storeAt(client, "data")];
assert.deepEqual(await Promise.all(stores), ["server", "client", "client"]);
for (const size of [1, 16 << 20]) {
  const write = (resolve) => client.write(Buffer.alloc(size), () => resolve(storage.getStore()));
  assert.equal(await storage.run("write", () => new Promise(write)), "write");
}
client.end();
server.close();

const socket = storage.run("udp", () => dgram.createSocket("udp4").bind(0, "127.0.0.1"));
await storeAt(socket, "listening");
socket.send("x", socket.address().port, "127.0.0.1");
assert.equal(await storeAt(socket, "message"), "udp");
socket.close();
console.log("ok");
