import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer, text } from "node:stream/consumers";

const folder = mkdtempSync(join(tmpdir(), "weft-spawn-"));
process.on("exit", () => rmSync(folder, { recursive: true }));
const output = (...args) => text(spawn(...args).stdout);
const sh = (script, options) => spawn("sh", ["-c", script], options);

// No shell sees the arguments unless one is asked for, not even by way of `Object.prototype`.
Object.prototype.shell = true;
const literal = spawn("printf", ["%s|", "$HOME; *", "`id`", ""], {});
delete Object.prototype.shell;
assert.equal(await text(literal.stdout), "$HOME; *|`id`||");
assert.equal(await output("echo $A$(pwd)", { shell: true, cwd: "/", env: { A: "b=c" } }), "b=c/\n");
assert.equal(await output("sh", ["-c", "echo $0"], { argv0: "alias" }), "alias\n");

// The child's own PATH finds the program, which need not start with `#!`.
writeFileSync(join(folder, "plain"), 'echo "$1"', { mode: 0o755 });
assert.equal(await output("plain", ["$x"], { env: { PATH: `/missing:${folder}` } }), "$x\n");
assert.equal(await output("plain", ["near"], { cwd: folder, env: { PATH: "." } }), "near\n");

const events = [];
const failing = sh("exit 3");
for (const name of ["spawn", "exit", "close"]) failing.on(name, (...args) => events.push([name, ...args]));
await once(failing, "close");
assert.deepEqual(events, [["spawn"], ["exit", 3, null], ["close", 3, null]]);
assert.equal(failing.kill(), false);

for (const [file, code] of [
  ["weft-no-such-program", "ENOENT"],
  [folder, "EACCES"],
]) {
  const child = spawn(file, ["a"], { stdio: ["pipe", "pipe", "pipe", ...Array(40).fill(2)] });
  const closed = new Promise((resolve) => child.on("close", resolve));
  const [error] = await once(child, "error");
  assert.deepEqual([error.code, error.path, error.spawnargs, child.pid], [code, file, ["a"], undefined]);
  assert.equal(await closed, error.errno);
}

// More than any pipe holds, through two children that are joined directly.
const bytes = Buffer.alloc(1 << 22, "weft");
const first = spawn("cat");
const second = spawn("cat", { stdio: [first.stdout] });
first.stdin.end(bytes);
assert.ok((await buffer(second.stdout)).equals(bytes));

const file = openSync(join(folder, "log"), "w");
const many = sh("read line <&3; echo $line back >&3; echo logged >&5; ls /proc/$$/fd; true", {
  stdio: ["ignore", "pipe", "inherit", "pipe", "ignore", file],
});
closeSync(file);
many.stdio[3].write("there and\n");
assert.deepEqual(await Promise.all([text(many.stdio[3]), text(many.stdout)]), ["there and back\n", "0\n1\n2\n3\n5\n"]);
assert.equal(readFileSync(join(folder, "log"), "utf8"), "logged\n");
assert.equal(`${spawnSync("sh", ["-c", "echo fourth >&3"], { stdio: [0, 1, 2, "pipe"] }).output[3]}`, "fourth\n");

const deaf = sh("exec 0<&-; echo closed; exec sleep 600");
await once(deaf.stdout, "data");
deaf.stdin.write("anyone?");
assert.equal((await once(deaf.stdin, "error"))[0].code, "EPIPE");
deaf.kill("SIGKILL");
assert.deepEqual(await once(deaf, "exit"), [null, "SIGKILL"]);

const leader = spawn("cut", ["-d", " ", "-f", "6", "/proc/self/stat"], { detached: true });
assert.equal(Number(await text(leader.stdout)), leader.pid);
// What the runtime ignores, a child does not.
const ignored = BigInt(`0x${(await output("grep", ["SigIgn", "/proc/self/status"])).split("\t")[1]}`);
assert.equal(ignored & ((1n << 12n) | (1n << 24n)), 0n);

const asNobody = () => output("sh", ["-c", "echo $(id -u) $(id -G)"], { uid: 65534, gid: 65534, cwd: "/" });
if (process.getuid() === 0) assert.equal(await asNobody(), "65534 65534\n");
else assert.throws(asNobody, { code: "EPERM" });

// This one would keep the test from ending.
const forgotten = spawn("sleep", ["600"], { stdio: "ignore" });
forgotten.unref();
process.on("exit", () => forgotten.kill());
console.log("ok");
