// A connection that is dealt to a worker that cannot take it goes to another.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import cluster from "node:cluster";
import { once } from "node:events";
import { openSync, writeSync } from "node:fs";
import { connect, createServer } from "node:net";
import { text } from "node:stream/consumers";

const host = "127.0.0.1";

if (cluster.isWorker) {
  createServer((socket) => socket.end(process.env.NAME)).listen(0, host);
  process.on("message", (fault) => {
    if (fault === "leave") {
      // The primary's answer comes when there is no more use for it.
      createServer().listen(`\0weft-test-${process.pid}`);
      return cluster.worker.disconnect();
    }
    if (fault === "hang") {
      writeSync(1, "hanging");
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 60_000);
    }
    // A build that reads its built-ins from the checkout must load those for errors while it still can.
    assert.throws(() => openSync(""), { code: "ENOENT" });
    try {
      for (;;) openSync("/dev/null");
    } catch ({ code }) {
      writeSync(1, code);
    }
  });
} else if (process.argv[2] === undefined) {
  const limited = ["-c", 'ulimit -n 128; exec "$@"', "sh", process.execPath, import.meta.filename, "primary"];
  assert.equal(`${execFileSync("sh", limited)}`, "done\n");
  console.log("ok");
} else {
  cluster.setupPrimary({ stdio: [0, "pipe", 2, "ipc"] });
  const workers = [];
  let port;
  for (const NAME of ["hang", "hoard", "sound"]) {
    const worker = cluster.fork({ NAME });
    workers.push(worker);
    [{ port }] = await once(worker, "listening");
    if (NAME === "sound") break;
    worker.send(NAME);
    await once(worker.process.stdout, "data");
  }
  const [hung, full, sound] = workers;
  const first = connect(port, host);
  await once(first, "connect");
  for (let i = 0; i < 3; i++) assert.equal(await text(connect(port, host)), "sound");
  hung.kill("SIGKILL");
  assert.equal(await text(first), "sound");
  full.kill("SIGKILL");
  sound.send("leave");
  assert.deepEqual(await once(sound, "exit"), [0, null]);
  console.log("done");
}
