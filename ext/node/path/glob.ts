// Glob patterns: `*`, `?`, `**`, classes, braces, and `?()`, `*()`, `+()`, `@()` and `!()`.

import { outOfRange } from "../../base/errors.ts";
import { validateString } from "../../base/validate.ts";

const MAX_CHOICES = 100_000;
const TOKEN = /\[[!^]?\]?(?:\[:[a-z]+:\]|[^\]])*\]|[?*+@!]\((?:[^()]|\([^()]*\))*\)|\*+|./gsu;
const BRACES = /\{(?:([^{},]*,[^{}]*)|(?:(-?\d+)\.\.(-?\d+)|([a-z])\.\.([a-z]))(?:\.\.-?(\d+))?)\}/i;

const NAMED_CLASSES: Record<string, string | undefined> = {
  alnum: String.raw`\p{L}\p{Nl}\p{Nd}`,
  alpha: String.raw`\p{L}\p{Nl}`,
  ascii: String.raw`\p{ASCII}`,
  blank: String.raw`\p{Zs}\t`,
  cntrl: String.raw`\p{Cc}`,
  digit: String.raw`\p{Nd}`,
  graph: String.raw`\p{L}\p{M}\p{N}\p{P}\p{S}`,
  lower: String.raw`\p{Ll}`,
  print: String.raw`\P{C}`,
  punct: String.raw`\p{P}`,
  space: String.raw`\s`,
  upper: String.raw`\p{Lu}`,
  word: String.raw`\p{L}\p{Nl}\p{Nd}\p{Pc}`,
  xdigit: "A-Fa-f0-9",
};

function* choicesOf([, list, first, last, firstLetter, lastLetter, stride]: RegExpExecArray): Generator<string> {
  if (list !== undefined) return yield* list.split(",");
  const [from, to] = first ? [Number(first), Number(last)] : [firstLetter.charCodeAt(0), lastLetter.charCodeAt(0)];
  const width = /^0\d/.test(first) || /^0\d/.test(last) ? Math.max(first.length, last.length) : 0;
  for (let offset = 0; offset <= Math.abs(to - from); offset += Number(stride) || 1) {
    const value = from + offset * Math.sign(to - from);
    yield first ? `${value}`.padStart(width, "0") : String.fromCharCode(value);
  }
}

function expandBraces(pattern: string): string[] {
  // It grows as it is read.
  const all = new Set([pattern]);
  const plain = [];
  for (const each of all) {
    const group = BRACES.exec(each);
    if (group === null) plain.push(each);
    let count = 0;
    for (const choice of group === null ? [] : choicesOf(group)) {
      all.add(each.slice(0, group!.index) + choice + each.slice(group!.index + group![0].length));
      if (all.size > MAX_CHOICES || ++count > MAX_CHOICES) {
        throw outOfRange("pattern", `one whose braces give at most ${MAX_CHOICES} choices`, pattern);
      }
    }
  }
  return plain;
}

function classSource(token: string): string {
  const negated = token[1] === "!" || token[1] === "^";
  const members = token.slice(negated ? 2 : 1, -1).replace(/\[:([a-z]+):\]|(.)-(.)|./gsu, (member, name, low, high) => {
    if (name !== undefined) return Object.hasOwn(NAMED_CLASSES, name) ? NAMED_CLASSES[name]! : "";
    if (low === undefined) return RegExp.escape(member);
    return low <= high ? `${RegExp.escape(low)}-${RegExp.escape(high)}` : "";
  });
  return `[${negated ? "^" : ""}${members}]`;
}

/** It is built from the end, because `!()` has to look at all that follows it. */
function toSource(segment: string): string {
  return (segment.match(TOKEN) ?? []).reduceRight((after: string, token) => {
    if (token[1] === "(" && token[0] !== "[") {
      const choices = token.slice(2, -1).split(/\|(?![^(]*\))/);
      const group = `(?:${choices.map(toSource).join("|")})`;
      return (token[0] === "!" ? `(?!${group}${after}$).*` : token[0] === "@" ? group : group + token[0]) + after;
    }
    if (token[0] === "*") return `.*${after}`;
    if (token === "?") return `.${after}`;
    return (token[0] !== "[" || token.length < 3 ? RegExp.escape(token) : classSource(token)) + after;
  }, "");
}

export const isLiteral = (segment: string): boolean => !/[*?[(]/.test(segment);

/** A wildcard matches neither an empty name nor the dot that hides a file. */
export function segmentMatcher(segment: string): (name: string) => boolean {
  if (isLiteral(segment)) return (name) => name === segment;
  const guard = segment.startsWith(".") ? "(?!\\.\\.?$)" : "(?!\\.|$)";
  const expression = new RegExp(`^${guard}${toSource(segment)}$`, "su");
  return (name) => expression.test(name);
}

function split(text: string, separators: RegExp): string[] {
  const names: string[] = [];
  for (const name of text.split(separators)) {
    if (name === ".." && ![undefined, "", ".", "..", "**"].includes(names.at(-1))) names.pop();
    else if (names.length === 0 || (name !== "." && !(name === "**" && names.at(-1) === name))) names.push(name);
  }
  return names;
}

/** The segments of each choice that the braces give. That of an absolute pattern starts with an empty one. */
export const parse = (pattern: string): string[][] => expandBraces(pattern).map((choice) => split(choice, /[\\/]+/));

function choiceMatcher(segments: string[]): (names: string[]) => boolean {
  const matchers = segments.map((segment) =>
    segment === "**" ? (name: string) => !name.startsWith(".") : segmentMatcher(segment),
  );
  return (names) => {
    // The numbers of names that the segments so far can account for.
    let reached = new Set([0]);
    for (const [index, segment] of segments.entries()) {
      // A final `**` needs something to match, if only the empty name after a slash.
      const next = new Set(segment === "**" && index < segments.length - 1 ? reached : []);
      for (let count = 0; count < names.length; count++) {
        const isOpen = reached.has(count) || (segment === "**" && next.has(count));
        if (isOpen && matchers[index](names[count])) next.add(count + 1);
      }
      reached = next;
    }
    return reached.has(names.length) || (names.at(-1) === "" && reached.has(names.length - 1));
  };
}

/** Whether a path matches `pattern`. */
export function compile(pattern: string, windows = false): (path: string) => boolean {
  const choices = parse(pattern).map(choiceMatcher);
  return (path) => {
    const names = split(path, windows ? /[\\/]+/ : /\/+/);
    return choices.some((matches) => matches(names));
  };
}

export function matchesGlob(path: string, pattern: string, windows: boolean): boolean {
  validateString(path, "path");
  validateString(pattern, "pattern");
  return compile(pattern, windows)(path);
}
