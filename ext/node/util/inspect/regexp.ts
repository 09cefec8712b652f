// Colours the parts of a regular expression by their kind, and by how deeply they are nested.

import { paint } from "./styles.ts";

/** A pattern for a token, and for each of its groups, how many shades past the current depth it is. */
type Rule = [pattern: RegExp, ...shades: number[]];

const ESCAPES: Rule[] = [
  [/(\\k<)([^>]*)(>)/y, -1, 0, -1],
  [/(\\[pPu]\{)([^}]*)(\})/y, 0, 1, 0],
  [/(\\[^])/y, 1],
];
const LITERAL: Rule = [/([^])/y, 1];
const IN_CLASS: Rule[] = [[/(\])/y, 0], ...ESCAPES, [/(?<!\[\^?)(-)(?!\])/y, 2], LITERAL];
const OUTSIDE_CLASS: Rule[] = [
  [/(\()(\?(?:[:=!]|<[=!]))/y, 0, 0],
  [/(\()(\?<)([^>]*)(>)/y, 0, 0, 1, 0],
  [/([([])/y, 0],
  [/(\))/y, -1],
  [/(\{)(?=[\d,]+\})(\d*)(,?)(\d*)(\})/y, 0, 2, 1, 2, 0],
  [/([|*+?^$])/y, 3],
  [/(\.)/y, 2],
  ...ESCAPES,
  LITERAL,
];

export function highlight(literal: string, palette: string[]): string {
  const shade = (text: string, level: number) => text && paint(text, palette[level % palette.length]);
  const [start, end] = [literal.indexOf("/"), literal.lastIndexOf("/")];
  const source = literal.slice(start + 1, end);
  let text = literal.slice(0, start) + shade("/", 0);
  let depth = 1;
  let rules = OUTSIDE_CLASS;
  for (let at = 0; at < source.length;) {
    for (const [pattern, ...shades] of rules) {
      pattern.lastIndex = at;
      const match = pattern.exec(source);
      if (match === null) continue;
      for (const [i, offset] of shades.entries()) text += shade(match[i + 1], depth + offset);
      if (rules === IN_CLASS) rules = match[1] === "]" ? OUTSIDE_CLASS : IN_CLASS;
      else if (match[1] === "[") rules = IN_CLASS;
      else depth += Number(match[1] === "(") - Number(match[1] === ")");
      at += match[0].length;
      break;
    }
  }
  return text + shade("/", 0) + shade(literal.slice(end + 1), 1);
}
