// `script`, which every Debian has, supplies the terminal.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";

const session = `
  before=$(stty -g)
  for way in end throw kill unlisten resize ask; do
    "$RUNTIME" "$PROGRAM" $way
    echo "$way ended with $? and $([ "$(stty -g)" = "$before" ] && echo restored || echo broke) the terminal"
  done`;
const paths = { RUNTIME: process.execPath, PROGRAM: `${import.meta.dirname}/fixtures/terminal.mjs` };
const env = { ...process.env, ...paths, SHELL: "/bin/sh", TERM: "xterm" };
const child = spawn("script", ["--quiet", "--command", session, "/dev/null"], { env });

let screen = "";
child.stdout.on("data", (chunk) => {
  const wasAsked = screen.includes("Name? ");
  screen += chunk;
  if (!wasAsked && screen.includes("Name? ")) child.stdin.write("Aa\x1b[Dd\r");
});
await once(child, "close");

for (const way of ["end", "throw", "kill", "unlisten"]) assert.ok(screen.includes(`${way}: raw\r\n`), screen);
for (const [way, code] of Object.entries({ end: 0, throw: 1, kill: 143, unlisten: 143, resize: 0, ask: 0 })) {
  assert.ok(screen.includes(`${way} ended with ${code} and restored`), screen);
}
assert.match(screen, /size 57 13.*got \[Ada\]/s);

console.log("ok");
