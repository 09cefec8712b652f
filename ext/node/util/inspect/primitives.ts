// How `inspect` shows primitives.

import type { Options } from "../inspect.ts";
import { numberLiteral } from "./numbers.ts";

const NAMED_ESCAPES: Record<string, string> = { "\b": "b", "\t": "t", "\n": "n", "\f": "f", "\r": "r", "\\": "\\" };
const SHORTEST_SPLIT_STRING = 17;

function escapeCharacter(character: string): string {
  const hex = character.charCodeAt(0).toString(16);
  return `\\${NAMED_ESCAPES[character] ?? (hex.length > 2 ? `u${hex}` : `x${hex.toUpperCase().padStart(2, "0")}`)}`;
}

export const escapeControls = (text: string): string => text.replace(/[\p{Cc}\p{Cs}\\]/gu, escapeCharacter);

/** `text` between the kind of quotes that need no escaping in it, if there is one. */
export function quote(text: string): string {
  const escaped = escapeControls(text);
  if (!text.includes("'")) return `'${escaped}'`;
  if (!text.includes('"')) return `"${escaped}"`;
  if (!text.includes("`") && !text.includes("${")) return `\`${escaped}\``;
  return `'${escaped.replaceAll("'", "\\'")}'`;
}

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

function showString(whole: string, options: Options, indent: number): string {
  const text = whole.slice(0, Math.max(0, options.maxStringLength));
  const long = text.length >= SHORTEST_SPLIT_STRING && text.length > options.breakLength - indent - 4;
  const shown =
    long && options.compact !== true
      ? text
          .split(/(?<=\n)/)
          .map((line) => options.stylize(quote(line), "string"))
          .join(` +\n${" ".repeat(indent + 2)}`)
      : options.stylize(quote(text), "string");
  return text.length < whole.length ? `${shown}... ${counted(whole.length - text.length, "more character")}` : shown;
}

export function showPrimitive(value: unknown, options: Options, indent: number): string {
  if (typeof value === "string") return showString(value, options, indent);
  const numeric = typeof value === "number" || typeof value === "bigint";
  const text = numeric ? numberLiteral(value, options.numericSeparator) : String(value);
  return options.stylize(text, value === null ? "null" : typeof value);
}
