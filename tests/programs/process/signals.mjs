import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";

async function run(code) {
  const child = spawn(process.execPath, ["-e", code], { stdio: ["ignore", "pipe", "inherit"] });
  const [output, [status, signal]] = await Promise.all([text(child.stdout), once(child, "exit")]);
  return [output, signal ?? status];
}
const raise = (signal) => `process.kill(process.pid, "${signal}")`;
const STAY = "setInterval(() => {}, 1000)";

const cases = [
  // A listener replaces the default, which returns when the listener goes.
  [
    `process.once("SIGTERM", (...args) => { console.log(...args); ${raise("SIGTERM")} }); ${raise("SIGTERM")}; ${STAY}`,
    ["SIGTERM 15\n", "SIGTERM"],
  ],
  [`process.on("SIGINT", console.log).removeAllListeners("SIGINT"); ${raise("SIGINT")}; ${STAY}`, ["", "SIGINT"]],
  [`process.on("SIGHUP", console.log)`, ["", 0]],
  // What a process sends to itself arrives in the very next turn.
  [`process.on("SIGHUP", console.log); ${raise("SIGHUP")}; setImmediate(process.exit)`, ["SIGHUP 1\n", 0]],
  [`try { process.on("SIGKILL", console.log) } catch ({ code }) { console.log(code) }`, ["EINVAL\n", 0]],
];
assert.deepEqual(
  await Promise.all(cases.map(([code]) => run(code))),
  cases.map(([, expected]) => expected),
);
console.log("ok");
