// The time that `weft check` takes for each schedule of a program with two workers.

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import process from "node:process";
import { TIME, report } from "./lib/bench.mjs";

const file = join(import.meta.dirname, "workers/two_counters.mjs");
const start = performance.now();
const verdict = execFileSync(process.execPath, ["check", `--time=${TIME / 100}`, file], { encoding: "utf8" });
const [, schedules] = /^No failure in ([\d,]+) schedules/.exec(verdict);
report({ time: ((performance.now() - start) * 1000) / schedules.replaceAll(",", "") });
