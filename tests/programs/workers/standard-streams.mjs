// Captured output goes to the parent only. Other output is written directly, and to any listener too.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { text } from "node:stream/consumers";
import { start } from "./fixtures/run.mjs";

if (process.argv[2]) {
  const piping = start(() => process.stdin.pipe(process.stdout), { stdin: true, stdout: true });
  for (let i = 0; i < 100; i++) piping.stdin.write("x".repeat(10_000));
  piping.stdin.end();
  assert.equal((await text(piping.stdout)).length, 1_000_000);

  const direct = start(() => console.log("direct"));
  console.log(`heard ${await text(direct.stdout)}`.trim());
} else {
  const { stdout, stderr } = spawnSync(process.execPath, [import.meta.filename, "child"], { encoding: "utf8" });
  assert.deepEqual([stdout, stderr], ["direct\nheard direct\n", ""]);
  console.log("ok");
}
