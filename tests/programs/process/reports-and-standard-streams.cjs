const assert = require("node:assert/strict");
const { spawnSync } = require("node:child_process");

const run = (code, { flags = [], ...options } = {}) =>
  spawnSync(process.execPath, [...flags, "-e", code], { encoding: "utf8", ...options });

const thrown = run('throw Object.assign(new RangeError("boom"), { extra: 1 })');
assert.equal(thrown.status, 1);
assert.match(thrown.stderr, /^\[eval\]:1\nthrow Object.*\n *\^+\n\nRangeError: boom\n.*extra: 1/s);
assert.match(run("Promise.reject(7)").stderr, /ERR_UNHANDLED_REJECTION/);
assert.equal(run("Promise.reject(7)", { flags: ["--unhandled-rejections=warn"] }).status, 0);

const warn = 'process.emitWarning("careful", { type: "Odd", code: "W1", detail: "more" })';
assert.match(run(warn).stderr, /\[W1\] Odd: careful\nmore\n/);
assert.equal(run(warn, { flags: ["--no-warnings"] }).stderr, "");

const input = "line é\n".repeat(100_000);
assert.equal(run("process.stdin.pipe(process.stdout)", { input }).stdout, input);
const patched =
  "const { write } = process.stdout; process.stdout.write = (text) => write.call(process.stdout, `>${text}`)";
assert.equal(run(`${patched}; console.log(1)`).stdout, ">1\n");

// The input stays open and silent until the program has ended.
for (const stop of ["pause", "destroy", "unref"]) {
  const code = `process.stdin.resume(); setTimeout(() => process.stdin.${stop}(), 10)`;
  const script = 'd=$(mktemp -d); mkfifo "$d/in"; exec 0<>"$d/in"; rm -r "$d"; exec "$0" -e "$1"';
  assert.equal(spawnSync("sh", ["-c", script, process.execPath, code], { timeout: 60_000 }).status, 0, stop);
}
console.log("ok");
