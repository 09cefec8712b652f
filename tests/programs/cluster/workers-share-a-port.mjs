import assert from "node:assert/strict";
import cluster from "node:cluster";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { text } from "node:stream/consumers";

const host = "127.0.0.1";

if (cluster.isWorker) {
  assert.equal(process.env.NODE_UNIQUE_ID, undefined);
  createServer((socket) => {
    socket.write(`${cluster.worker.id}`);
    socket.pipe(socket);
  }).listen(0, host);
} else if (process.argv[2] === undefined) {
  for (const policy of ["rr", "none"]) {
    const env = { ...process.env, NODE_CLUSTER_SCHED_POLICY: policy };
    assert.equal(`${execFileSync(process.execPath, [import.meta.filename, policy], { env })}`, "done\n");
  }
  console.log("ok");
} else {
  const takesTurns = process.argv[2] === "rr";
  assert.equal(cluster.schedulingPolicy, takesTurns ? cluster.SCHED_RR : cluster.SCHED_NONE);
  const events = [];
  for (const name of ["fork", "online", "listening", "disconnect", "exit"]) {
    cluster.on(name, (worker) => worker.id === 3 && events.push(name));
  }
  const workers = [cluster.fork(), cluster.fork(), cluster.fork()];
  const addresses = await Promise.all(workers.map(async (worker) => (await once(worker, "listening"))[0]));
  const [{ port }] = addresses;
  for (const { address, addressType, port: own } of addresses)
    assert.deepEqual([address, addressType, own], [host, 4, port]);

  async function servedBy(count) {
    const ids = new Set();
    for (let i = 0; i < count; i++) ids.add(await text(connect(port, host).end()));
    return [...ids].sort().join("");
  }
  assert.match(await servedBy(30), takesTurns ? /^123$/ : /^1?2?3?$/);

  // The primary sees a death, and the others go on.
  workers[0].process.kill("SIGKILL");
  const [[dead, ...ending]] = await Promise.all([once(cluster, "exit"), once(cluster, "disconnect")]);
  assert.deepEqual([dead.id, dead.isDead(), dead.exitedAfterDisconnect, ending], [1, true, false, [null, "SIGKILL"]]);
  assert.deepEqual(Object.keys(cluster.workers), ["2", "3"]);
  assert.match(await servedBy(20), takesTurns ? /^23$/ : /^2?3?$/);

  // A worker that is asked to leave first finishes with its clients.
  const client = connect(port, host);
  const busy = cluster.workers[(await once(client, "data"))[0]];
  const idle = workers.find((worker) => worker !== busy && worker !== dead);
  const gone = [idle, busy].map((worker) => once(worker.process, "close"));
  const disconnected = new Promise((resolve) => cluster.disconnect(resolve));
  await gone[0];
  assert.equal(busy.isConnected(), true);
  assert.equal(await text(client.end("last words")), "last words");
  await disconnected;
  assert.deepEqual(await gone[1], [0, null]);
  assert.deepEqual([busy.exitedAfterDisconnect, cluster.workers], [true, {}]);
  assert.deepEqual(
    [...events.slice(0, 3), ...events.slice(3).sort()],
    ["fork", "online", "listening", "disconnect", "exit"],
  );
  console.log("done");
}
