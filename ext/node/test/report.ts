// Prints results in the manner of Node's `spec` reporter.

import { stdioHasColors, writeStdio } from "../process/stdio.ts";
import { inspect } from "../util/inspect.ts";
import { paint } from "../util/inspect/styles.ts";
import type { Test } from "./test.ts";

const MARKS = {
  pass: ["✔", "green"],
  fail: ["✖", "red"],
  cancelled: ["✖", "red"],
  skipped: ["﹣", "gray"],
  todo: ["⚠", "yellow"],
};

function outcomeOf(test: Test): keyof typeof MARKS {
  if (test.isSkipped && test.failure === undefined) return "skipped";
  if (test.isTodo) return "todo";
  if (test.duration === undefined || test.failure?.cancelled) return "cancelled";
  return test.failure === undefined ? "pass" : "fail";
}

const tint = (text: string, color: string) => (stdioHasColors(1) ? paint(text, color) : text);
const print = (text: string, depth = 0) => writeStdio(1, `${text.replace(/^(?=.)/gm, "  ".repeat(depth))}\n`);
const descendants = (test: Test): Test[] => test.children.flatMap((child) => [child, ...descendants(child)]);

function title(test: Test): string {
  const outcome = outcomeOf(test);
  const [mark, color] = MARKS[outcome];
  const reason = outcome === "skipped" ? test.options.skip : test.options.todo;
  const note = outcome === "skipped" ? "SKIP" : outcome === "todo" ? "TODO" : "";
  const time = test.duration === undefined ? "unfinished" : `${test.duration}ms`;
  return tint(`${mark} ${test.name} (${time})${note && ` # ${typeof reason === "string" ? reason : note}`}`, color);
}

export function report(test: Test, depth = 0): void {
  if (test.children.length > 0) print(`▶ ${test.name}`, depth);
  for (const child of test.children) report(child, depth + 1);
  print(title(test), depth);
  for (const message of test.diagnostics) print(tint(`ℹ ${message}`, "blue"), depth);
}

/** Prints the totals and every failure. Returns whether the file passed. */
export function summarize(file: Test): boolean {
  const all = descendants(file);
  const tests = all.filter((test) => test.kind === "test");
  const totals = [`tests ${tests.length}`, `suites ${all.length - tests.length}`];
  for (const outcome of Object.keys(MARKS)) {
    totals.push(`${outcome} ${tests.filter((test) => outcomeOf(test) === outcome).length}`);
  }
  for (const total of totals) print(tint(`ℹ ${total}`, "blue"));

  const failed = all.filter((test) => outcomeOf(test) === "fail" || outcomeOf(test) === "cancelled");
  const strays = file.failure === undefined ? file.strays : [file.failure.error, ...file.strays];
  const explain = (heading: string, ...errors: unknown[]) => {
    print(`\n${heading}`);
    for (const error of errors) print(inspect(error, { colors: stdioHasColors(1) }), 1);
  };
  if (failed.length > 0) explain(tint("✖ failing tests:", "red"));
  for (const test of failed) explain(title(test), ...(test.failure === undefined ? [] : [test.failure.error]));
  if (strays.length > 0) explain(tint("✖ errors outside any running test:", "red"), ...strays);
  return failed.length === 0 && strays.length === 0;
}
