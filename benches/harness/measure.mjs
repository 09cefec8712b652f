// Runs a row's program in fresh processes, taking the runtimes in turn.

import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { median } from "../programs/lib/median.mjs";
import { CACHE } from "./runtimes.mjs";

/** How much longer than its measurement a process may live before it counts as hung. */
const PATIENCE_MS = 60_000;

/** Rows that take different figures from one command share its runs. */
const runs = new Map();

/** The program's figures, or a `failure` and its `output`. */
function runOnce(runtime, row, time) {
  const [program, ...args] = row.command;
  const file = fileURLToPath(new URL(`../programs/${program}`, import.meta.url));
  const start = performance.now();
  const { error, status, signal, stdout, stderr } = spawnSync(runtime.file, [...runtime.options, file, ...args], {
    cwd: CACHE,
    env: { ...process.env, NO_COLOR: "1", DENO_NO_UPDATE_CHECK: "1", WEFT_BENCH_TIME: time },
    encoding: "utf8",
    timeout: PATIENCE_MS + 2 * time,
    killSignal: "SIGKILL",
  });
  const elapsed = (performance.now() - start) * 1000;
  if (error?.code === "ETIMEDOUT") return { failure: "hung", output: stderr };
  if (status === 0 && stdout.trim() === row.external) return { time: elapsed };
  const figures = status === 0 && /^figures (.*)$/m.exec(stdout);
  if (figures) return JSON.parse(figures[1]);
  return { failure: "failed", output: stderr || (error?.message ?? `no figures; ended with ${signal ?? status}`) };
}

/** By the name of each runtime that `row` applies to: the median `value`, or a `failure` and its `output`. */
export function measureRow(row, runtimes, { rounds, time, verbose }) {
  const entrants = runtimes.filter(({ name }) => row.runtimes?.includes(name) ?? true);
  const samples = new Map(entrants.map((runtime) => [runtime, []]));
  const cells = {};
  for (let turn = 0; turn < (row.once ? 1 : rounds) * (row.processes ?? 1); turn++) {
    // Each turn starts with another runtime, so that none always follows the same one.
    for (const runtime of entrants.map((_, i) => entrants[(i + turn) % entrants.length])) {
      if (cells[runtime.name]?.failure) continue;
      const key = [runtime.name, turn, ...row.command].join(" ");
      if (!runs.has(key)) runs.set(key, runOnce(runtime, row, time));
      const run = runs.get(key);
      const sample = run[row.metric ?? "time"];
      if (verbose) console.error(`  ${runtime.name}: ${run.failure ? run.output : sample}`);
      samples.get(runtime).push(sample);
      cells[runtime.name] = run.failure ? run : { value: median(samples.get(runtime)) };
    }
  }
  return cells;
}
