// The messages of failed comparisons.

import { stdioHasColors } from "../process/stdio.ts";
import { editScript, type Edit } from "../util/diff.ts";
import { inspect } from "../util/inspect.ts";
import { paint } from "../util/inspect/styles.ts";
import { isObject } from "../util/intrinsics.ts";
import type { AssertionError, Failure } from "./error.ts";

const DIFF_HEADINGS: Record<string, string | undefined> = {
  strictEqual: "Expected values to be strictly equal:",
  deepStrictEqual: "Expected values to be strictly deep-equal:",
  partialDeepStrictEqual: "Expected values to be partially and strictly deep-equal:",
};
/** Two values no longer than this together are shown on one line. */
const SHORT = 12;
const MOST_LINES = 50;
/** How many equal lines follow a change before the rest are skipped. */
const CONTEXT = 5;

const tint = (text: string, color: string) => (stdioHasColors(2) ? paint(text, color) : text);
const clip = (text: string, most: number, kept = most) => (text.length > most ? `${text.slice(0, kept)}...` : text);
const isReference = (value: unknown) => Object(value) === value;

/** Errors without their stacks, which would differ in any case. */
function withoutStack(error: Error): Error {
  const copy = Object.assign(Object.create(Object.getPrototypeOf(error)), error);
  Object.defineProperty(copy, "message", { value: error.message });
  if (Object.hasOwn(error, "cause")) Object.defineProperty(copy, "cause", { value: withoutStacks(error.cause, error) });
  return copy;
}

const withoutStacks = (value: unknown, parent?: Error) =>
  value instanceof Error && value !== parent ? withoutStack(value) : value;

function show(value: unknown): string {
  const complete = { depth: 1000, maxArrayLength: null, getters: true, showHidden: false, showProxy: false };
  return inspect(value, { ...complete, compact: false, customInspect: false, sorted: true });
}

function renderEdits(edits: Edit[], partial: boolean): { text: string; skipped: boolean } {
  const lines = [];
  let skipped = false;
  for (let i = 0; i < edits.length;) {
    const [change, line] = edits[i];
    if (change !== 0) {
      const extra = partial && stdioHasColors(2) ? tint(`  ${line}`, "gray") : `${tint("+", "green")} ${line}`;
      lines.push(change > 0 ? extra : `${tint("-", "red")} ${line}`);
      i++;
      continue;
    }
    let run = [];
    for (; edits[i]?.[0] === 0; i++) run.push(`  ${edits[i][1]}`);
    if (i === edits.length) run = run.slice(0, CONTEXT);
    else if (run.length > CONTEXT + 2) {
      run = [...run.slice(0, CONTEXT), tint("...", "blue"), run.at(-1)!];
      skipped = true;
    }
    lines.push(...run);
  }
  return { text: lines.join("\n"), skipped };
}

function singleLineDiff(actual: unknown, expected: unknown, left: string, right: string, legend: string): string {
  const quotes = 2 * (Number(typeof actual === "string") + Number(typeof expected === "string"));
  if (left.length + right.length - quotes <= SHORT && !(actual === 0 && expected === 0))
    return `\n${left} !== ${right}`;
  let at = 0;
  while (at < left.length && left[at] === right[at]) at++;
  const pointed = at > 2 && at < left.length && left.length + right.length <= 80;
  return `${legend}\n\n${tint("+", "green")} ${left}\n${tint("-", "red")} ${right}${pointed ? `\n${" ".repeat(at + 2)}^` : ""}`;
}

function diffMessage(actual: unknown, expected: unknown, { operator, message, diff }: Failure): string {
  const byReference = operator === "strictEqual" && isReference(actual) && typeof actual === typeof expected;
  let heading =
    byReference && expected ? 'Expected "actual" to be reference-equal to "expected":' : DIFF_HEADINGS[operator!];
  const [left, right] = [show(actual), show(expected)];
  const [leftLines, rightLines] = [left.split("\n"), right.split("\n")];
  const legend = `${tint("+ actual", "green")} ${tint("- expected", "red")}`;
  const note = "\n... Skipped lines";
  let body;
  if (leftLines.length === 1 && rightLines.length === 1 && !(isObject(actual) && isObject(expected))) {
    body = singleLineDiff(actual, expected, left, right, legend);
  } else if (left === right) {
    heading = "Values have same structure but are not reference-equal:";
    const long = leftLines.length > MOST_LINES && diff !== "full";
    body = long ? `${note.slice(1)}\n\n${leftLines.slice(0, MOST_LINES).join("\n")}\n...}` : `\n${left}`;
  } else {
    // A line gains a comma when an entry is added after it, which is no change of its own.
    const same = isObject(actual) ? (a: string, b: string) => a === b || `${a},` === b || a === `${b},` : undefined;
    const { text, skipped } = renderEdits(
      editScript(leftLines, rightLines, same),
      operator === "partialDeepStrictEqual",
    );
    body = `${legend}${skipped ? note : ""}\n\n${text}`;
  }
  return `${message || heading}\n${body}\n`;
}

function unwantedEquality(value: unknown, { operator, diff }: Failure): string {
  let heading = 'Expected "actual" not to be strictly deep-equal to:';
  if (operator === "notStrictEqual") {
    heading = isReference(value)
      ? 'Expected "actual" not to be reference-equal to "expected":'
      : 'Expected "actual" to be strictly unequal to:';
  }
  const lines = show(value).split("\n");
  if (lines.length === 1) return `${heading}${lines[0].length > 5 ? "\n\n" : " "}${lines[0]}`;
  if (lines.length > MOST_LINES && diff !== "full") lines.splice(MOST_LINES - 4, Infinity, tint("...", "blue"));
  return `${heading}\n\n${lines.join("\n")}\n`;
}

function looseMessage(actual: unknown, expected: unknown, { operator, diff }: Failure): string {
  const fit = (text: string, most: number) => (diff === "full" ? text : clip(text, most, most - 3));
  const [whole, other] = [show(actual), show(expected)];
  if (operator === "notDeepEqual" && whole === other) {
    return `Expected "actual" not to be loosely deep-equal to:\n\n${fit(whole, 1024)}`;
  }
  const [left, right] = [fit(whole, 512), fit(other, 512)];
  if (operator !== "deepEqual" && operator !== "notDeepEqual") return `${left} ${operator} ${right}`;
  const not = operator === "deepEqual" ? "" : "not ";
  return `Expected values ${not}to be loosely deep-equal:\n\n${left}\n\nshould ${not}loosely deep-equal\n\n${right}`;
}

export function messageFor(failure: Failure): string {
  const { message, operator = "" } = failure;
  const isDiff = Object.hasOwn(DIFF_HEADINGS, operator);
  if (message !== undefined && message !== null && !isDiff) return String(message);
  let { actual, expected } = failure;
  if (actual instanceof Error && expected instanceof Error)
    [actual, expected] = [withoutStack(actual), withoutStack(expected)];
  if (isDiff) return diffMessage(actual, expected, failure);
  if (operator === "notStrictEqual" || operator === "notDeepStrictEqual") return unwantedEquality(actual, failure);
  return looseMessage(actual, expected, failure);
}

function abridge(value: unknown): unknown {
  if (typeof value !== "string") return value;
  const lines = value.split("\n", 11);
  if (lines.length > 10) return `${lines.slice(0, 10).join("\n")}\n...`;
  // Node keeps the end of a long line, not its start.
  return value.length > 512 ? `${value.slice(512)}...` : value;
}

/** The message has the details, so `actual` and `expected` are only sketched. */
export function inspectBriefly(error: AssertionError, options: object): string {
  const { actual, expected } = error;
  Reflect.set(error, "actual", abridge(actual));
  Reflect.set(error, "expected", abridge(expected));
  try {
    return inspect(error, { ...options, customInspect: false, depth: 0 });
  } finally {
    Reflect.set(error, "actual", actual);
    Reflect.set(error, "expected", expected);
  }
}
