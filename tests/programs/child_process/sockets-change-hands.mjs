import assert from "node:assert/strict";
import { fork } from "node:child_process";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import http from "node:http";
import { connect, createServer } from "node:net";
import { text } from "node:stream/consumers";
import { promisify } from "node:util";

const host = "127.0.0.1";

async function listening() {
  const server = createServer({ pauseOnConnect: true }).listen(0, host);
  await once(server, "listening");
  return [server, server.address().port];
}

for (const options of [{}, { serialization: "advanced" }, { execPath: "node" }]) {
  const child = fork(new URL("fixtures/echo.cjs", import.meta.url), options);
  const ask = (message, handle) => (child.send(message, handle), once(child, "message"));

  const [given, givenPort] = await listening();
  await ask("serve", given);
  given.close();
  assert.equal(await text(connect(givenPort, host)), "from the child");

  // There and back, with what the client sent before. Node would drop that.
  const [first, firstPort] = await listening();
  const client = connect(firstPort, host);
  if (!options.execPath) client.end("early");
  const [, returned] = await ask("return", (await once(first, "connection"))[0]);
  if (options.execPath) client.end("early");
  assert.equal(await text(returned), "early");
  await text(client);
  first.close();

  // A server still counts the connections that it has given away, and waits for them.
  const [server, port] = await listening();
  const clients = [];
  for (let i = 0; i < 5; i++) {
    clients.push(connect(port, host));
    await ask("answer", (await once(server, "connection"))[0]);
  }
  assert.equal(await promisify(server.getConnections).call(server), 5);
  let closed = false;
  const closing = once(server.close(), "close").then(() => (closed = true));
  await ask("still there");
  assert.equal(closed, false);
  assert.deepEqual(await Promise.all(clients.map((each, i) => text(each.end(`${i}`)))), ["0", "1", "2", "3", "4"]);
  await closing;

  // An HTTP server lets go of a connection that is sent on in mid-request.
  const web = http.createServer((request) => child.send("answer", request.socket)).listen(0, host);
  await once(web, "listening");
  const visitor = connect(web.address().port, host);
  visitor.write("GET / HTTP/1.1\r\nHost: here\r\n\r\n");
  const [[{ socket }]] = await Promise.all([once(web, "request"), once(child, "message")]);
  assert.equal(await text(visitor.end("echo")), "echo");
  assert.ok(socket.destroyed || !process.versions.weft);
  await once(web.close(), "close");

  const receiver = createSocket("udp4").bind(0, host);
  await once(receiver, "listening");
  const address = receiver.address();
  await ask("receive", receiver);
  receiver.close();
  const sender = createSocket("udp4");
  sender.send("datagram", address.port, host, () => sender.close());
  assert.equal((await once(child, "message"))[0], "datagram");

  child.disconnect();
  assert.deepEqual(await once(child, "exit"), [0, null]);
}
console.log("ok");
