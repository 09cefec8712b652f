// What may be sent as the name or the value of a field. Above all, neither may hold a newline.

import defer * as errors from "./errors.ts";

const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;
const NOT_TEXT = /[^\t\x20-\x7e\x80-\xff]/;
// oxlint-disable-next-line no-control-regex
const NOT_ON_ONE_LINE = /[\0\r\n\u0100-\uffff]/;
const MAX_REMEMBERED = 1024;

export const isToken = (name: unknown): name is string => typeof name === "string" && TOKEN.test(name);

export const isText = (value: unknown, lenient = false): boolean =>
  value !== undefined && !(lenient ? NOT_ON_ONE_LINE : NOT_TEXT).test(value as string);

export function validateHeaderName(name: unknown, label?: string): asserts name is string {
  if (!isToken(name)) throw errors.invalidToken(label || "Header name", name);
}

export function validateHeaderValue(name: string, value: unknown, lenient?: boolean): void {
  if (value === undefined) throw errors.missingValue(name);
  if (typeof value !== "number" && !isText(value, lenient)) throw errors.invalidCharacter("header content", name);
}

/** A program sends the same few names over and over. */
const keys = new Map<unknown, string>();

/** Checks `name`, and returns it in lower case. */
export function keyOf(name: unknown): string {
  let key = keys.get(name);
  if (key === undefined) {
    validateHeaderName(name);
    if (keys.size === MAX_REMEMBERED) keys.clear();
    keys.set(name, (key = name.toLowerCase()));
  }
  return key;
}
