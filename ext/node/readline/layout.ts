// Where text falls on a terminal of a given width.

import { displayWidth, stripVTControlCharacters } from "../util/terminal.ts";

export interface Position {
  cols: number;
  rows: number;
}

/** Runs of plain ASCII are measured whole. */
const PIECES = /[ -~]+|./gsu;

/** Where the cursor is once `text` has been written from `start`. */
export function endOf(
  text: string,
  columns: number,
  tabSize: number,
  start: Position = { cols: 0, rows: 0 },
): Position {
  let { rows } = start;
  // Since the last line feed, over however many rows.
  let cells = start.cols;
  for (const [piece] of stripVTControlCharacters(text).matchAll(PIECES)) {
    if (piece === "\n") {
      rows += Math.ceil(cells / columns) || 1;
      cells = 0;
    } else if (piece === "\t") {
      cells += tabSize - (cells % tabSize);
    } else {
      const width = displayWidth(piece);
      // A wide character does not fit in the last column, which stays empty.
      if (width === 2 && piece[0] > "~" && (cells + 1) % columns === 0) cells++;
      cells += width;
    }
  }
  return { cols: cells % columns, rows: rows + Math.floor(cells / columns) };
}

/** Lists `items` in columns. An empty item ends a group. */
export function inColumns(items: string[], columns: number): string {
  const cell = items.reduce((widest, item) => Math.max(widest, displayWidth(item)), 0) + 2;
  const perRow = Number.isFinite(columns) ? Math.max(1, Math.floor(columns / cell)) : 1;
  const rows: string[][] = [[]];
  for (const item of items) {
    if (item === "") rows.push([], []);
    else if (rows.at(-1)!.length < perRow) rows.at(-1)!.push(item);
    else rows.push([item]);
  }
  const pad = (item: string, index: number, row: string[]) =>
    index === row.length - 1 ? item : item + " ".repeat(cell - displayWidth(item));
  return rows.map((row) => `${row.map(pad).join("")}\r\n`).join("");
}
