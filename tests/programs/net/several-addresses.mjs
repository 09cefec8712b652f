// A host's addresses are tried in turn, until one answers.
import assert from "node:assert/strict";
import { once } from "node:events";
import net from "node:net";
import { text } from "node:stream/consumers";
import { Worker } from "node:worker_threads";
import { listen } from "./fixtures/pair.mjs";

const server = await listen((socket) => socket.pipe(socket));
const { port } = server.address();
const [OPEN, DEAF, ALSO_DEAF, FULL] = ["127.0.0.1", "127.0.0.2", "127.0.0.3", "127.0.0.4"];
const reserved = [DEAF, ALSO_DEAF].map((host) => new net.BoundSocket({ host, port }));

function connect(addresses, options) {
  const found = addresses.map((address) => ({ address, family: 4 }));
  const lookup = (_, { all }, done) => setImmediate(done, null, all ? found : addresses[0], 4);
  return net.connect({ host: "localhost", port, lookup, ...options });
}

{
  const socket = connect([DEAF, DEAF, OPEN]);
  socket.write("kept for the one that answers", () => socket.end());
  assert.equal(await text(socket), "kept for the one that answers");
  assert.deepEqual(socket.autoSelectFamilyAttemptedAddresses, [`${DEAF}:${port}`, `${OPEN}:${port}`]);
}

{
  const [error] = await once(connect([DEAF, ALSO_DEAF]), "error");
  assert.ok(error instanceof AggregateError);
  assert.deepEqual([error.code, ...error.errors.map(({ address }) => address)], ["ECONNREFUSED", DEAF, ALSO_DEAF]);
}

await assert.rejects(text(connect([DEAF, OPEN], { autoSelectFamily: false })), { code: "ECONNREFUSED", address: DEAF });

// A server that accepts nothing, and whose queue is full, does not answer at all.
{
  const stuck = new Worker(
    `require("node:net").createServer().listen({ host: "${FULL}", port: ${port}, backlog: 1 }, () => {
      require("node:worker_threads").parentPort.postMessage(0);
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
    });`,
    { eval: true },
  );
  await once(stuck, "message");
  const queued = [net.connect(port, FULL), net.connect(port, FULL)];
  await Promise.all(queued.map((socket) => once(socket, "connect")));
  const socket = connect([FULL, OPEN], { autoSelectFamilyAttemptTimeout: 10 });
  socket.write("through", () => socket.end());
  assert.deepEqual(await once(socket, "connectionAttemptTimeout"), [FULL, port, 4]);
  assert.equal(await text(socket), "through");
  queued.forEach((each) => each.destroy());
  await stuck.terminate();
}

reserved.forEach((each) => each.close());
server.close();
console.log("ok");
