// `util.inspect`: its options. `inspect/printer.ts` walks objects, and loads when it meets the first.

import { validateObject } from "../../base/validate.ts";
import { showPrimitive } from "./inspect/primitives.ts";
import { colors, paint, styles, type Stylize } from "./inspect/styles.ts";
import defer * as printer from "./inspect/printer.ts";

export interface Options {
  stylize: Stylize;
  showHidden: boolean;
  depth: number | null;
  colors: boolean;
  customInspect: boolean;
  showProxy: boolean;
  maxArrayLength: number;
  maxStringLength: number;
  breakLength: number;
  compact: boolean | number;
  sorted: boolean | ((a: string, b: string) => number);
  getters: boolean | "get" | "set";
  numericSeparator: boolean;
}

export type InspectOptions = { [Name in keyof Options]?: Options[Name] | null };

const defaults = Object.seal<Omit<Options, "stylize">>({
  showHidden: false,
  depth: 2,
  colors: false,
  customInspect: true,
  showProxy: false,
  maxArrayLength: 100,
  maxStringLength: 10000,
  breakLength: 80,
  compact: 3,
  sorted: false,
  getters: false,
  numericSeparator: false,
});

export const plain: Stylize = (text) => text;

function colored(text: string, name: string): string {
  const style = inspect.styles[name];
  return typeof style === "function" ? style(text) : paint(text, style);
}

/** The arguments after the value are options, or else `showHidden`, `depth` and `colors`. */
export function inspect(value: unknown, given?: InspectOptions | boolean, ...legacy: unknown[]): string {
  const options: Options = { stylize: plain, ...defaults };
  if (legacy[0] !== undefined) options.depth = legacy[0] as number;
  if (legacy[1] !== undefined) options.colors = legacy[1] as boolean;
  if (typeof given === "boolean") options.showHidden = given;
  else if (given) Object.assign(options, given);
  if (options.colors) options.stylize = colored;
  if (options.maxArrayLength === null) options.maxArrayLength = Infinity;
  if (options.maxStringLength === null) options.maxStringLength = Infinity;
  return Object(value) === value ? new printer.Printer(options).show(value, 0) : showPrimitive(value, options, 0);
}

inspect.custom = Symbol.for("nodejs.util.inspect.custom");
inspect.defaultOptions = defaults;
inspect.colors = colors;
inspect.styles = styles;

Object.defineProperty(inspect, "defaultOptions", {
  enumerable: false,
  get: () => defaults,
  set(options: unknown) {
    validateObject(options, "options");
    Object.assign(defaults, options);
  },
});
