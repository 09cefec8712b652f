// Runs the same programs on Weft, Node, Deno and Bun, and compares them. README.md gives the method.

import { writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { chart } from "./harness/chart.mjs";
import { measureRow } from "./harness/measure.mjs";
import { describeMachine, markdown, summary, tableFor } from "./harness/report.mjs";
import { findRuntimes } from "./harness/runtimes.mjs";
import { judge } from "./harness/verdict.mjs";
import { main } from "./sets/main.mjs";
import { wide } from "./sets/wide.mjs";

const USAGE = `Usage: make bench ARGS='[OPTIONS] [REGEX]'

Runs the rows whose names match REGEX; by default, all.

  --wide            every message path, payload and size, in place of the main table
  --runtimes LIST   of weft,node,deno,bun [default: all; with --wide, weft,node]
  --rounds N        how often to measure each row on each runtime [default: 3; with --wide, 1]
  --time MS         how long one measurement lasts, after a warm-up half as long [default: 350; with --wide, 160]
  --weft FILE       the binary to measure [default: target/release/weft]
  --update          install the latest peers, even if the cache has some
  --markdown FILE   write the table there
  --svg FILE        write a chart of the ratios there
  --list            print each row's name and command, and run nothing
  --verbose         print every sample, and all that a failed run printed

The peers are installed in $WEFT_BENCH_CACHE [default: ~/.cache/weft-bench].`;

const OPTIONS = Object.fromEntries([
  ...["runtimes", "rounds", "time", "weft", "markdown", "svg"].map((name) => [name, { type: "string" }]),
  ...["wide", "update", "list", "verbose", "help"].map((name) => [name, { type: "boolean" }]),
]);

function positive(name, text) {
  if (!/^[1-9]\d*$/.test(text)) throw new Error(`--${name} takes a positive integer, not "${text}"`);
  return Number(text);
}

function run() {
  const { values: options, positionals } = parseArgs({ options: OPTIONS, allowPositionals: true });
  if (options.help) return console.log(USAGE);

  const set = options.wide ? wide : main;
  const pattern = new RegExp(positionals.join("|"));
  const rows = set.rows.filter((row) => pattern.test(row.name));
  if (rows.length === 0) throw new Error(`no row matches ${pattern}; see --list`);
  if (options.list) return rows.forEach((row) => console.log(`${row.name}\t${row.command.join(" ")}`));

  const rounds = positive("rounds", options.rounds ?? set.rounds);
  const time = positive("time", options.time ?? set.time);
  const runtimes = findRuntimes(options.runtimes?.split(",") ?? set.runtimes, options);
  const method = `${describeMachine(runtimes)} Medians of ${rounds} round(s). Lower figures are better.`;
  const table = tableFor(runtimes, rows);
  console.log(`${method}\n\n${table.line(table.header)}`);

  const results = new Map();
  for (const row of rows) {
    const cells = measureRow(row, runtimes, { rounds, time, verbose: options.verbose });
    const result = judge(row, cells, results.get(row.tenth));
    results.set(row.name, result);
    console.log(table.line(table.texts(result)));
  }

  const all = [...results.values()];
  console.log(`\n${summary(all)}`);
  if (options.markdown) writeFileSync(options.markdown, `${method}\n\n${markdown(table, all)}`);
  if (options.svg) writeFileSync(options.svg, chart(all));
  // A missed target is a finding. Only a wrong result, a crash or a hang of Weft's is a failure.
  if (all.some(({ cells }) => cells.weft?.failure)) process.exitCode = 1;
}

try {
  run();
} catch (error) {
  console.error(`bench: ${error.message}`);
  process.exitCode = 2;
}
