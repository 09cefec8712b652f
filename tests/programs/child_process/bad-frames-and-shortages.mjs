import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";

// What cannot be decoded is an error on the child's object, and the next message still arrives.
for (const [serialization, junk] of [
  ["json", "not json\\n"],
  ["advanced", "\\0\\0\\0\\x02no"],
]) {
  const code = `require("fs").writeSync(process.channel.fd, "${junk}"); process.send("next")`;
  const child = spawn(process.execPath, ["-e", code], { stdio: [0, 1, 2, "ipc"], serialization });
  const events = [];
  child.on("error", () => events.push("error")).on("message", (message) => events.push(message));
  await new Promise((resolve) => child.on("exit", resolve));
  assert.deepEqual(events, ["error", "next"]);
}

// A channel that the environment names, but that is not there, is no channel.
const env = { NODE_CHANNEL_FD: "77" };
assert.equal(`${execFileSync(process.execPath, ["-p", "typeof process.send"], { env })}`, "undefined\n");

// With ever more descriptors to spare, a fork goes from an error event to working, and never throws or leaks.
const starved = `
  const { openSync, closeSync } = require("fs");
  const { spawn } = require("child_process");
  const attempt = () => new Promise((resolve) => {
    let outcome = "ran";
    const child = spawn("true", { stdio: ["pipe", "pipe", "pipe", "ipc"] });
    child.on("error", ({ code }) => (outcome = code)).on("close", () => resolve(outcome));
  });
  const hoard = (fds = []) => { try { for (;;) fds.push(openSync("/dev/null")); } catch { return fds; } };
  const count = () => hoard().map(closeSync).length;
  await attempt();
  const [before, hoarded, outcomes] = [count(), hoard(), new Set()];
  while (!outcomes.add(await attempt()).has("ran")) closeSync(hoarded.pop());
  hoarded.forEach(closeSync);
  await new Promise(setImmediate);
  process.send([...outcomes, before - count()]);`;
const limited = ["-c", 'ulimit -n 64; exec "$@"', "sh", process.execPath, "-e", `(async () => {${starved}})()`];
assert.deepEqual((await once(spawn("sh", limited, { stdio: [0, 1, 2, "ipc"] }), "message"))[0], ["EMFILE", "ran", 0]);
console.log("ok");
