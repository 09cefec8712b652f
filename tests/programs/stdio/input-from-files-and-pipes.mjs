import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { text } from "node:stream/consumers";

const reader = `${import.meta.dirname}/fixtures/reader.mjs`;
const shell = (script, options) =>
  spawnSync("sh", ["-c", script, process.execPath, reader], { encoding: "utf8", maxBuffer: 1e7, ...options });

const lines = `${JSON.stringify(readFileSync(reader, "utf8").trimEnd().split("\n"))}\n`;
assert.equal(shell('"$0" "$1" lines < "$1"').stdout, lines);
assert.equal(shell('sed "s/$/\r/" "$1" | "$0" "$1" lines').stdout, lines);
assert.equal(shell('"$0" "$1" lines < /dev/null; "$0" "$1" lines <&-').stdout, "[]\n[]\n");
const input = "0123456789".repeat(300_000);
assert.ok(shell('"$0" "$1" copy | "$0" "$1" whole', { input }).stdout === input);

assert.equal(shell('"$0" "$1" copy < "$1" > /dev/full').stderr, "ENOSPC\n");
assert.equal(shell('"$0" "$1" copy | true', { input }).stderr, "EPIPE\n");

// Each ends although its input stays open, and leaves the rest of that to the next reader.
for (const stop of ["pause", "destroy", "unref"]) {
  const child = spawn("sh", ["-c", '"$0" "$1" "$2"; echo over; cat', process.execPath, reader, stop]);
  child.stdin.write("first");
  child.stdout.on("data", (chunk) => `${chunk}`.includes("over") && child.stdin.end("rest"));
  const [output] = await Promise.all([text(child.stdout), once(child, "close")]);
  assert.equal(output, "first blocking\nover\nrest");
}

// Importing `process` makes no stream, and the streams can still be imported by name.
assert.equal(execFileSync(process.execPath, [reader, "none"], { encoding: "utf8" }), "not made\n");
assert.equal((await import("./fixtures/named.mjs")).same, true);

console.log("ok");
