// Arranges an object's entries, which are already text, on one line, in columns, or one to a line.

import type { Options } from "../inspect.ts";
import { displayWidth, stripVTControlCharacters } from "../terminal.ts";

/** What surrounds the entries: `head open entries close`. */
export interface Frame {
  head: string;
  open: string;
  close: string;
}

const SEPARATOR = ", ".length;
const MOST_COLUMNS = 15;
/** How much taller a character is than it is wide. */
const CHARACTER_ASPECT = 2.5;

/**
 * Sets the entries of a list in rows, so that they form roughly a square, if they are short and
 * alike enough. With `truncated`, the last entry says how many more there are, and keeps its own row.
 */
export function inColumns(
  entries: string[],
  truncated: boolean,
  alignRight: boolean,
  options: Options,
  indent: number,
): string[] | undefined {
  const cells = truncated ? entries.slice(0, -1) : entries;
  const widths = cells.map(displayWidth);
  const widest = widths.reduce((a, b) => Math.max(a, b), 0);
  const total = widths.reduce((sum, width) => sum + width + SEPARATOR, 0);
  const pitch = widest + SEPARATOR;
  if (!(3 * pitch + indent < options.breakLength) || (total <= 5 * pitch && widest > 6)) return undefined;

  // Most cells are narrower than the widest, which leaves room for more of them.
  const typical = Math.max(1, pitch - 3 - Math.sqrt(pitch - total / entries.length));
  const square = Math.round(Math.sqrt(CHARACTER_ASPECT * typical * cells.length) / typical);
  const fitting = Math.floor((options.breakLength - indent) / pitch);
  const count = Math.min(square, fitting, Number(options.compact) * 4, MOST_COLUMNS);
  if (count < 2) return undefined;

  const columnWidths = new Array<number>(count).fill(0);
  widths.forEach((width, i) => (columnWidths[i % count] = Math.max(columnWidths[i % count], width)));
  const rows: string[] = [];
  let row = "";
  cells.forEach((cell, i) => {
    const gap = " ".repeat(columnWidths[i % count] - widths[i]);
    if ((i + 1) % count !== 0 && i + 1 < cells.length) {
      row += alignRight ? `${gap}${cell}, ` : `${cell}, ${gap}`;
    } else {
      rows.push(row + (alignRight ? gap : "") + cell);
      row = "";
    }
  });
  return rows.concat(entries.slice(cells.length));
}

/** Unlike `join`, this copies no text, which would be copied again at every level above. */
function concatenate(entries: string[], separator: string): string {
  return entries.length === 0 ? "" : entries.reduce((text, entry) => text + separator + entry);
}

function fitsOnLine(entries: string[], frame: Frame, reserved: number, options: Options): boolean {
  let room = options.breakLength - reserved;
  for (const entry of entries) {
    room -= (options.colors ? stripVTControlCharacters(entry) : entry).length + 1;
    if (room < 0) return false;
  }
  return room >= 0 && !frame.head.includes("\n");
}

/** The style of `compact: true`: entries start right after the brace, and the closing one ends the last line. */
export function packed(entries: string[], frame: Frame, options: Options, indent: number): string {
  const { head, open, close } = frame;
  const start = head ? `${open} ${head}` : open;
  if (fitsOnLine(entries, frame, 0, options)) return `${start} ${entries.join(", ")} ${close}`;
  const margin = `\n${" ".repeat(indent + 2)}`;
  return `${start}${start.length === 1 ? " " : margin}${concatenate(entries, `,${margin}`)} ${close}`;
}

export function spaced(entries: string[], frame: Frame, mayJoin: boolean, options: Options, indent: number): string {
  const { head, open, close } = frame;
  const start = head ? `${head} ${open}` : open;
  const reserved = indent + head.length + open.length + entries.length + 10;
  if (mayJoin && fitsOnLine(entries, frame, reserved, options) && !entries.some((entry) => entry.includes("\n"))) {
    return `${start} ${entries.join(", ")} ${close}`;
  }
  const margin = `\n${" ".repeat(indent)}`;
  return `${start}${margin}  ${concatenate(entries, `,${margin}  `)}${margin}${close}`;
}
