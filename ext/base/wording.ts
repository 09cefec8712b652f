// The messages of argument errors, kept apart so that only a thread that throws one loads them.

import defer * as inspection from "../node/util/inspect.ts";

const TYPES = new Set(["string", "function", "number", "object", "Function", "Object", "boolean", "bigint", "symbol"]);

function list(items: readonly string[], conjunction: string): string {
  if (items.length < 3) return items.join(` ${conjunction} `);
  return `${items.slice(0, -1).join(", ")}, ${conjunction} ${items.at(-1)}`;
}

const kindOf = (name: string): string => (name.includes(".") ? "property" : "argument");

/** What follows "Received" in an error about a value's type. */
export function describeType(value: unknown): string {
  if (value === null || value === undefined) return String(value);
  if (typeof value === "function") return `function ${value.name}`;
  if (typeof value === "object") {
    const name = value.constructor?.name;
    return name === undefined ? inspection.inspect(value, { depth: -1 }) : `an instance of ${name}`;
  }
  if (typeof value !== "string") return `type ${typeof value} (${inspection.inspect(value)})`;
  const text = value.length > 28 ? `${value.slice(0, 25)}...` : value;
  return `type string (${text.includes("'") ? JSON.stringify(text) : `'${text}'`})`;
}

export function wrongType(name: string, expected: readonly string[], actual: unknown): string {
  const isClass = (item: string) => !TYPES.has(item) && /^[A-Z][a-zA-Z0-9]*$/.test(item);
  const classes = expected.filter(isClass);
  const others = expected.filter((item) => !TYPES.has(item) && !isClass(item));
  let types = expected.filter((item) => TYPES.has(item)).map((type) => type.toLowerCase());
  if (classes.length > 0 && types.includes("object")) {
    types = types.filter((type) => type !== "object");
    classes.push("Object");
  }
  const choices = [];
  if (types.length > 0) choices.push(`${types.length > 1 ? "one of" : "of"} type ${list(types, "or")}`);
  if (classes.length > 0) choices.push(`an instance of ${list(classes, "or")}`);
  if (others.length > 1) choices.push(`one of ${list(others, "or")}`);
  else choices.push(...others.map((other) => (other === other.toLowerCase() ? other : `an ${other}`)));
  const subject = name.endsWith(" argument") ? name : `"${name}" ${kindOf(name)}`;
  return `The ${subject} must be ${choices.join(" or ")}. Received ${describeType(actual)}`;
}

export function wrongValue(name: string, reason: string, actual: unknown): string {
  const shown = inspection.inspect(actual);
  return `The ${kindOf(name)} '${name}' ${reason}. Received ${shown.length > 128 ? `${shown.slice(0, 128)}...` : shown}`;
}

export function outOfRange(name: string, range: string, actual: unknown): string {
  const huge = (typeof actual === "bigint" || Number.isInteger(actual)) && Math.abs(Number(actual)) > 2 ** 32;
  const shown = inspection.inspect(actual, { numericSeparator: huge });
  return `The value of "${name}" is out of range. It must be ${range}. Received ${shown}`;
}

export function missing(names: readonly string[]): string {
  const quoted = names.map((name) => `"${name}"`);
  return `The ${list(quoted, "and")} ${names.length > 1 ? "arguments" : "argument"} must be specified`;
}
