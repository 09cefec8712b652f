import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { makeTree } from "./fixtures/tree.mjs";

const FULL = { code: "ENOSPC", syscall: "write" };
assert.throws(() => fs.writeFileSync("/dev/full", "x"), FULL);
await assert.rejects(fs.promises.appendFile("/dev/full", ["x"]), FULL);
await assert.rejects(once(fs.createWriteStream("/dev/full").end("x"), "finish"), FULL);

const pipe = `${makeTree()}/pipe`;
execFileSync("mkfifo", [pipe]);
const { O_NONBLOCK, O_WRONLY } = fs.constants;
const [reader, writer] = [fs.openSync(pipe, O_NONBLOCK), fs.openSync(pipe, O_WRONLY)];
assert.throws(() => fs.writeSync(writer, "abc", null, "hex"), { code: "ERR_INVALID_ARG_VALUE" });
fs.closeSync(reader);
assert.throws(() => fs.writeSync(writer, "x"), { code: "EPIPE" });
await assert.rejects(once(fs.createWriteStream("", { fd: writer }).end("x"), "finish"), { code: "EPIPE" });

async function loadSettings() {
  await fs.promises.readFile(`${pipe}.json`);
}
await assert.rejects(loadSettings(), { code: "ENOENT", stack: /at async loadSettings/ });

console.log("ok");
