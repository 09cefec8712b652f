// `util.format`. For plain primitives it loads nothing else: `console.log` runs it at start-up.

import type { InspectOptions } from "./inspect.ts";
import defer * as inspection from "./inspect.ts";
import defer * as specifiers from "./specifiers.ts";

const SPECIFIERS = "sdifjoOc";

function show(value: unknown, options: InspectOptions | undefined): string {
  if (typeof value === "string") return value;
  const asIs = typeof value === "number" ? value !== 0 && value < 1000 && value > -1000 : typeof value === "boolean";
  return asIs && !options?.colors ? `${value}` : inspection.inspect(value, options);
}

export function formatList(args: readonly unknown[], options?: InspectOptions): string {
  const template = args[0];
  if (args.length === 0) return "";
  let next = 1;
  let text = "";
  if (typeof template === "string" && args.length > 1) {
    let copied = 0;
    for (let at = template.indexOf("%"); at >= 0 && at + 1 < template.length; at = template.indexOf("%", at + 2)) {
      const letter = template[at + 1];
      if (letter !== "%" && !(next < args.length && SPECIFIERS.includes(letter))) continue;
      text += template.slice(copied, at) + (letter === "%" ? "%" : specifiers.convert(letter, args[next++], options));
      copied = at + 2;
    }
    text += template.slice(copied);
  } else {
    text = show(template, options);
  }
  while (next < args.length) text += ` ${show(args[next++], options)}`;
  return text;
}

export function format(...args: unknown[]): string {
  return formatList(args);
}
