// What each `%` specifier of `util.format` makes of its argument.

import { op_get_proxy_details } from "ext:ops";
import { inspect, type InspectOptions } from "./inspect.ts";
import { isBuiltinPrototype, isObject } from "./intrinsics.ts";

/** Whether the program, and not the language, says how `object` becomes a string. */
function convertsItself(object: object | null): boolean {
  for (let parts; (parts = op_get_proxy_details(object)) !== null;) object = parts[0];
  const hasMethod = (holder: any, key: PropertyKey) => Object.hasOwn(holder, key) && typeof holder[key] === "function";
  for (let holder = object; holder !== null; holder = Object.getPrototypeOf(holder)) {
    if (hasMethod(holder, "toString") || hasMethod(holder, Symbol.toPrimitive)) {
      return holder === object || !isBuiltinPrototype(holder);
    }
  }
  return false;
}

function toJson(value: unknown): string {
  try {
    return `${JSON.stringify(value)}`;
  } catch (error) {
    if (error instanceof TypeError && error.message.startsWith("Converting circular structure")) return "[Circular]";
    throw error;
  }
}

export function convert(letter: string, value: any, options: InspectOptions | undefined): string {
  const numeric = (parse: (value: any) => number | bigint) =>
    typeof value === "symbol" ? "NaN" : inspect(parse(value), { ...options, colors: false });
  switch (letter) {
    case "s":
      if (typeof value === "number" || typeof value === "bigint") return numeric(() => value);
      if (!isObject(value) || convertsItself(value)) return String(value);
      return inspect(value, { ...options, depth: 0, colors: false, compact: 3 });
    case "d":
      return numeric(typeof value === "bigint" ? BigInt : Number);
    case "i":
      return numeric(typeof value === "bigint" ? BigInt : parseInt);
    case "f":
      return numeric(parseFloat);
    case "j":
      return toJson(value);
    case "o":
      return inspect(value, { ...options, showHidden: true, showProxy: true, depth: 4 });
    case "O":
      return inspect(value, options);
    default:
      // `%c` takes CSS, which a terminal has no use for.
      return "";
  }
}
