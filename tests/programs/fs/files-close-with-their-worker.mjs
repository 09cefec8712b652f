import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import { isMainThread, parentPort, Worker } from "node:worker_threads";

const { filename } = import.meta;

function isOpen(fd) {
  try {
    return fs.readlinkSync(`/proc/self/fd/${fd}`) === filename;
  } catch {
    return false;
  }
}

if (isMainThread) {
  for (const trackUnmanagedFds of [true, false]) {
    const worker = new Worker(filename, { trackUnmanagedFds });
    const [{ plain, kept, sent }] = await once(worker, "message");
    assert.deepEqual([plain, kept, sent.fd].map(isOpen), [true, true, true]);
    await worker.terminate();
    assert.deepEqual([plain, kept, sent.fd].map(isOpen), [!trackUnmanagedFds, false, true]);
    assert.equal(await sent.readFile("utf8"), fs.readFileSync(filename, "utf8"));
    await sent.close();
  }
  console.log("ok");
} else {
  const [kept, sent] = [await fs.promises.open(filename), await fs.promises.open(filename)];
  parentPort.on("message", () => kept.close());
  parentPort.postMessage({ plain: fs.openSync(filename), kept: kept.fd, sent }, [sent]);
}
