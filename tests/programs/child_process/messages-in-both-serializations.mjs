import assert from "node:assert/strict";
import { fork, spawn } from "node:child_process";
import { on, once } from "node:events";
import { text } from "node:stream/consumers";

const echo = new URL("fixtures/echo.cjs", import.meta.url);

let seed = 1;
const random = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
// Sizes on both sides of a read, and of the socket's buffer, in characters that a read can cut.
const texts = Array.from({ length: 120 }, () => "é\n€😀".repeat(random(1 << random(16))));

async function roundTrip(options, messages, expected = messages) {
  const child = fork(echo, options);
  const closed = once(child, "exit");
  assert.ok(messages.map((message) => child.send(message)).includes(false), "there is backpressure");
  const replies = [];
  for await (const [reply] of on(child, "message")) if (replies.push(reply) === messages.length) break;
  assert.deepEqual(replies, expected);
  child.disconnect();
  assert.equal(child.connected, false);
  assert.deepEqual(await closed, [0, null]);
  assert.equal((await new Promise((resolve) => child.send("late", resolve))).code, "ERR_IPC_CHANNEL_CLOSED");
}

const plain = [null, 0, false, { cmd: 1, list: [1, "two"] }, ...texts];
const cycle = { map: new Map([[1n, new Date(0)]]), bytes: Buffer.from("b"), floats: Float64Array.of(Math.PI) };
cycle.self = cycle;
for (const execPath of [process.execPath, "node"]) {
  await roundTrip({ execPath }, [new Date(0), ...plain], [new Date(0).toJSON(), ...plain]);
}
await roundTrip({ serialization: "advanced" }, [cycle, ...plain]);

const withChannel = (code, stdio = [0, "pipe", 2, "ipc"]) => spawn(process.execPath, ["-e", code], { stdio });

// Messages wait for a listener, all arrive before `close`, and a child that is not listening just ends.
const brief = withChannel("process.send([process.connected, process.env.NODE_CHANNEL_FD]); process.exit()");
const [[first]] = await Promise.all([once(brief, "message"), once(brief, "close")]);
assert.deepEqual(first, [true, null]);
const late = withChannel(`const print = (text) => (console.log(text), clearInterval(timer));
  process.on("SIGUSR2", () => process.once("message", print));
  const timer = setInterval(() => {}, 1000); process.send("ready")`);
await once(late, "message");
late.send("kept", () => late.kill("SIGUSR2"));
assert.equal(await text(late.stdout), "kept\n");

const leaver = withChannel(`process.on("disconnect", () => console.log(process.connected)).disconnect()`);
assert.equal((await Promise.all([text(leaver.stdout), once(leaver, "disconnect")]))[0], "false\n");

// A child forked from `-e` runs its file, and not that code again. It does not inherit the channel either.
const forker = withChannel(`const child = require("child_process").fork(${JSON.stringify(echo.pathname)});
  child.on("message", (message) => (process.send(message), child.disconnect())).send("nested")`);
assert.equal((await once(forker, "message"))[0], "nested");
const lister = withChannel(`require("child_process").execSync("ls /proc/$$/fd; true", { stdio: "inherit" })`);
assert.equal(await text(lister.stdout), "0\n1\n2\n");

// Node as the parent.
const code = `const child = require("child_process").fork(process.argv[1], { execPath: process.argv[2], execArgv: [] });
  child.on("message", (message) => (console.log(message.to), child.disconnect())).send({ to: "Weft" })`;
assert.equal(await text(spawn("node", ["-e", code, echo.pathname, process.execPath]).stdout), "Weft\n");

const child = fork(echo);
assert.throws(() => child.send(), { code: "ERR_MISSING_ARGS" });
assert.throws(() => child.send(1n), { code: "ERR_INVALID_ARG_TYPE" });
assert.throws(() => child.send({ big: 1n }), TypeError);
assert.throws(() => child.send("handle", {}), { code: "ERR_INVALID_HANDLE_TYPE" });
child.disconnect();
console.log("ok");
