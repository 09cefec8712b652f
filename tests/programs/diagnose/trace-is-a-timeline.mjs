// A track for each thread, with nested tasks and waits, lock holds, and an arrow from each send to its delivery.
import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { run } from "./fixtures/run.mjs";

const folder = mkdtempSync(join(tmpdir(), "weft-trace-"));
const file = join(folder, "trace.json");
const read = () => JSON.parse(readFileSync(file, "utf8")).traceEvents;

assert.deepEqual(await run("--trace", file, "traced.mjs"), { code: 0, signal: null, stdout: "", stderr: "" });
const events = read();
const tracks = new Map(events.filter(({ name }) => name === "thread_name").map(({ tid, args }) => [tid, args.name]));
const of = (phase) => events.filter(({ ph }) => ph === phase);
const [MAIN, ECHO, LOCK] = ["main", 'worker 1 "echo"', String.raw`Mutex "a \"quoted\"\nname"`];

const slices = new Set(of("X").map(({ tid, name }) => `${tracks.get(tid).replace(/\d+ "pool"/, "pool")}: ${name}`));
const wanted = [`${MAIN}: start`, `${MAIN}: timer`, `${MAIN}: idle`, `${ECHO}: message`, `${ECHO}: Atomics.wait`];
for (const slice of [...wanted, `${ECHO}: wait for ${LOCK}`, "worker pool: task square"])
  assert.ok(slices.has(slice), slice);

for (const track of Map.groupBy(of("X"), ({ tid }) => tid).values()) {
  const ends = [];
  for (const { ts, dur, name } of track.sort((a, b) => a.ts - b.ts || b.dur - a.dur)) {
    while (ends.at(-1) <= ts + 0.002) ends.pop();
    assert.ok(ends.length === 0 || ts + dur <= ends.at(-1) + 0.002, `${name} overlaps the end of another slice`);
    ends.push(ts + dur);
  }
}

const sends = new Map(of("s").map((event) => [event.id, event]));
const arrows = of("f").map(({ id, tid, ts }) => {
  const send = sends.get(id);
  assert.ok(sends.delete(id) && send.ts <= ts);
  return `${tracks.get(send.tid)} to ${tracks.get(tid)}`;
});
const count = (list, wanted) => list.filter((item) => item === wanted).length;
// Besides the 20 round trips: the program and "block" one way, and `online` and the channel's value the other.
assert.deepEqual([count(arrows, `${MAIN} to ${ECHO}`), count(arrows, `${ECHO} to ${MAIN}`)], [22, 22]);
assert.deepEqual([arrows.length, sends.size], [46, 0], "a task and its result are the others");

const holds = (phase) =>
  of(phase)
    .map(({ name }) => name)
    .sort();
assert.deepEqual(holds("b"), [`${LOCK} held by ${MAIN}`, ...Array(20).fill(`${LOCK} held by ${ECHO}`)]);
assert.deepEqual(holds("e"), holds("b"));

assert.equal((await run("--trace", file, "stuck.mjs", "alone")).code, 70);
assert.ok(
  read().some(({ name, dur }) => name === "Atomics.wait" && dur > 1e5),
  "a deadlock ends the trace",
);
assert.equal((await run("--trace", file, "-p", "process.execArgv.join()")).stdout, "-p,process.execArgv.join()\n");

const full = await run("--trace", "/dev/full", "-e", "");
assert.deepEqual([full.code, /cannot write \/dev\/full: No space/.test(full.stderr)], [1, true]);
rmSync(folder, { recursive: true });
console.log("ok");
