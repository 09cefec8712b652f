// `inspect.colors` and `inspect.styles`.

import defer * as regexp from "./regexp.ts";

export type Stylize = (text: string, style: string) => string;
type Codes = [on: number, off: number];

export const colors: Record<string, Codes | undefined> = Object.assign(Object.create(null), {
  reset: [0, 0],
  bold: [1, 22],
  dim: [2, 22],
  italic: [3, 23],
  underline: [4, 24],
  blink: [5, 25],
  inverse: [7, 27],
  hidden: [8, 28],
  strikethrough: [9, 29],
  doubleunderline: [21, 24],
});

/** Adds eight colours for the foreground, whose codes start at `first`, and the same for the background. */
function addPalette(first: number, names: string[]): void {
  names.forEach((name, i) => (colors[name] = [first + i, 39]));
  names.forEach((name, i) => (colors[`bg${name[0].toUpperCase()}${name.slice(1)}`] = [first + 10 + i, 49]));
}

const HUES = ["red", "green", "yellow", "blue", "magenta", "cyan", "white"];
addPalette(30, ["black", ...HUES]);
colors.framed = [51, 54];
colors.overlined = [53, 55];
addPalette(90, ["gray", ...HUES.map((hue) => `${hue}Bright`)]);

for (const [alias, name] of Object.entries({
  grey: "gray",
  blackBright: "gray",
  bgGrey: "bgGray",
  bgBlackBright: "bgGray",
  faint: "dim",
  crossedout: "strikethrough",
  strikeThrough: "strikethrough",
  crossedOut: "strikethrough",
  conceal: "hidden",
  swapColors: "inverse",
  swapcolors: "inverse",
  doubleUnderline: "doubleunderline",
})) {
  const set = (codes: Codes) => void (colors[name] = codes);
  Object.defineProperty(colors, alias, { get: () => colors[name], set, configurable: true });
}

export function paint(text: string, color: string | undefined): string {
  const codes = color === undefined ? undefined : colors[color];
  return codes === undefined ? text : `\x1b[${codes[0]}m${text}\x1b[${codes[1]}m`;
}

function highlightRegExp(literal: string): string {
  return regexp.highlight(literal, highlightRegExp.colors);
}
highlightRegExp.colors = ["green", "red", "yellow", "cyan", "magenta"];

export const styles: Record<string, string | ((text: string) => string) | undefined> = Object.assign(
  Object.create(null),
  {
    special: "cyan",
    number: "yellow",
    bigint: "yellow",
    boolean: "yellow",
    undefined: "grey",
    null: "bold",
    string: "green",
    symbol: "green",
    date: "magenta",
    regexp: highlightRegExp,
    module: "underline",
  },
);
