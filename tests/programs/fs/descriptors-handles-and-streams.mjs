import assert from "node:assert/strict";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";

const root = fs.mkdtempSync(`${tmpdir()}/weft-`);
process.on("exit", () => fs.rmSync(root, { recursive: true }));
const file = `${root}/file`;

const fd = fs.openSync(file, "w+");
assert.equal(fs.writevSync(fd, [Buffer.from("abc"), Buffer.from("def")]), 6);
assert.equal(fs.writeSync(fd, "X", 1), 1);
const target = Buffer.from("....");
assert.equal(fs.readSync(fd, target, { offset: 1, length: 2, position: 1n }), 2);
assert.equal(target.toString(), ".Xc.");
assert.throws(() => fs.readSync(fd, target, 1, 4, 0), { code: "ERR_OUT_OF_RANGE" });
fs.closeSync(fd);

const handle = await fs.promises.open(file);
const reading = handle.read(Buffer.alloc(3), 0, 3, 3);
await handle.close();
assert.deepEqual({ ...(await reading) }, { bytesRead: 3, buffer: Buffer.from("def") });
await assert.rejects(handle.stat(), { code: "EBADF" });

const data = Buffer.from(Uint32Array.from({ length: 100_000 }, (_, index) => index).buffer);
await fs.promises.writeFile(file, Readable.from([data.subarray(0, 7), data.subarray(7)]));
const source = fs.createReadStream(file, { start: 5, end: 300_000 });
assert.ok(source instanceof Readable && source instanceof fs.ReadStream);
await pipeline(source, (await fs.promises.open(`${root}/copy`, "w")).createWriteStream());
assert.ok(fs.readFileSync(`${root}/copy`).equals(data.subarray(5, 300_001)));
await assert.rejects(fs.createReadStream(`${root}/none`).toArray(), { code: "ENOENT" });

const controller = new AbortController();
const writing = fs.promises.writeFile(file, [], { signal: controller.signal });
controller.abort();
await assert.rejects(writing, { name: "AbortError" });

const streamed = await fs.promises.open(file);
const reader = streamed.createReadStream();
assert.throws(() => structuredClone(streamed, { transfer: [streamed] }), { name: "DataCloneError" });
await reader.toArray();
console.log("ok");
