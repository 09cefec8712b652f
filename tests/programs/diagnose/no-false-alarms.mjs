// While anything may yet wake a thread, there is no deadlock.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { start } from "./fixtures/run.mjs";

const folder = mkdtempSync(join(tmpdir(), "weft-quiet-"));
execFileSync("mkfifo", [join(folder, "fileRead")]);

const SELF_ENDING =
  "timer unreferencedTimer timedWait timedWaitAsync inContext timedReceive taskTimeout computing child blockingChild";
const endings = {
  ...Object.fromEntries(SELF_ENDING.split(" ").map((kind) => [kind, undefined])),
  fileRead: (_, path) => writeFile(path, "at last"),
  input: (child) => child.stdin.write("at last"),
  signal: (child) => child.kill("SIGUSR2"),
  socket: (_, path) =>
    connect(path)
      .on("error", () => {})
      .resume(),
  idlePool: (child) => child.kill("SIGTERM"),
};

await Promise.all(
  Object.entries(endings).map(async ([kind, end]) => {
    const { child, ended, until } = start("not_stuck.mjs", kind, join(folder, kind));
    await until("stdout", /waiting/);
    if (end) await Promise.race([ended, setTimeout(1500).then(() => end(child, join(folder, kind)))]);
    const { code, signal, stderr } = await ended;
    assert.deepEqual([kind, code ?? signal, stderr], [kind, kind === "idlePool" ? "SIGTERM" : 0, ""]);
  }),
);
rmSync(folder, { recursive: true });
console.log("ok");
