// `path.matchesGlob`: `*`, `?`, `**`, classes, braces with commas, and `?()`, `*()`, `+()` and `@()`.
// Brace ranges, named classes and `!()` fail by name.

import { notSupported } from "../../base/errors.ts";
import { validateString } from "../../base/validate.ts";

const TOKEN = /\[[!^]?\]?[^\]]*\]|[?*+@]\([^()]*\)|\*+|./gsu;

function expandBraces(pattern: string): string[] {
  const group = /\{([^{},]*,[^{}]*)\}/.exec(pattern);
  if (group === null) return [pattern];
  const [before, after] = [pattern.slice(0, group.index), pattern.slice(group.index + group[0].length)];
  return group[1].split(",").flatMap((choice) => expandBraces(before + choice + after));
}

function toSource(segment: string): string {
  return segment.replace(TOKEN, (token) => {
    if (token[1] === "(") {
      const choices = token.slice(2, -1).split("|").map(toSource);
      return `(?:${choices.join("|")})${token[0] === "@" ? "" : token[0]}`;
    }
    if (token[0] === "*") return ".*";
    if (token === "?") return ".";
    if (token[0] !== "[" || token.length < 3) return RegExp.escape(token);
    const negated = token[1] === "!" || token[1] === "^";
    const members = token.slice(negated ? 2 : 1, -1).replace(/(.)-(.)|./gsu, (member, low, high) => {
      if (low === undefined) return RegExp.escape(member);
      return low <= high ? `${RegExp.escape(low)}-${RegExp.escape(high)}` : "";
    });
    return `[${negated ? "^" : ""}${members}]`;
  });
}

/** A wildcard matches neither an empty name nor the dot that hides a file. */
function segmentMatcher(segment: string): (name: string) => boolean {
  if (!/[*?[(]/.test(segment)) return (name) => name === segment;
  const guard = segment.startsWith(".") ? "(?!\\.\\.?$)" : "(?!\\.|$)";
  const expression = new RegExp(`^${guard}${toSource(segment)}$`, "su");
  return (name) => expression.test(name);
}

function matchesSegments(names: string[], segments: string[]): boolean {
  // The numbers of names that the segments so far can account for.
  let reached = new Set([0]);
  for (const [index, segment] of segments.entries()) {
    const matches = segment === "**" ? (name: string) => !name.startsWith(".") : segmentMatcher(segment);
    // A final `**` needs something to match, if only the empty name after a slash.
    const next = new Set(segment === "**" && index < segments.length - 1 ? reached : []);
    for (let count = 0; count < names.length; count++) {
      if ((reached.has(count) || (segment === "**" && next.has(count))) && matches(names[count])) next.add(count + 1);
    }
    reached = next;
  }
  return reached.has(names.length) || (names.at(-1) === "" && reached.has(names.length - 1));
}

export function matchesGlob(path: string, pattern: string, windows: boolean): boolean {
  validateString(path, "path");
  validateString(pattern, "pattern");
  const lacking = /!\(|\[:[a-z]+:\]|\{-?\w+\.\.-?\w+/.exec(pattern);
  if (lacking !== null) throw notSupported(`The glob syntax "${lacking[0]}"`);
  const split = (text: string, separators: RegExp) =>
    text.split(separators).filter((name, index) => index === 0 || name !== ".");
  const names = split(path, windows ? /[\\/]+/ : /\/+/);
  return expandBraces(pattern).some((choice) => matchesSegments(names, split(choice, /[\\/]+/)));
}
