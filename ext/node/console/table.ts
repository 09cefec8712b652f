// `console.table`.

import { op_preview_entries } from "ext:ops";
import { validateArray } from "../../base/validate.ts";
import { inspect, type InspectOptions } from "../util/inspect.ts";
import { isObject } from "../util/intrinsics.ts";
import { displayWidth } from "../util/terminal.ts";
import types from "../util/types.ts";

type Column = [heading: string, cells: string[]];

function draw(columns: Column[]): string {
  const widths = columns.map((column) => column.flat().reduce((most, cell) => Math.max(most, displayWidth(cell)), 0));
  const rule = (left: string, joint: string, right: string) =>
    left + widths.map((width) => "─".repeat(width + 2)).join(joint) + right;
  const row = (cells: string[]) =>
    `│ ${cells.map((cell = "", i) => cell + " ".repeat(widths[i] - displayWidth(cell))).join(" │ ")} │`;
  const body = columns[0][1].map((_, i) => row(columns.map(([, cells]) => cells[i])));
  const headings = row(columns.map(([heading]) => heading));
  return [rule("┌", "┬", "┐"), headings, rule("├", "┼", "┤"), ...body, rule("└", "┴", "┘")].join("\n");
}

function collectionColumns(data: object, show: (value: unknown) => string): Column[] {
  const [flat, paired] = op_preview_entries(data);
  const cells = flat.map(show);
  const every = (offset: number) => cells.filter((_, i) => i % 2 === offset);
  const columns: Column[] = [["Values", paired ? every(1) : cells]];
  if (paired) columns.unshift(["Key", every(0)]);
  return [["(iteration index)", columns[0][1].map((_, i) => show(i))], ...columns];
}

function recordColumns(data: any, wanted: unknown[] | undefined, show: (value: unknown) => string): Column[] {
  const indices = Object.keys(data);
  const byName: Record<string, string[]> = Object.create(null);
  const primitives: string[] = [];
  indices.forEach((index, row) => {
    const item = data[index];
    const primitive = Object(item) !== item;
    if (primitive && wanted === undefined) primitives[row] = show(item);
    for (const name of (wanted as string[]) ?? (primitive ? [] : Object.keys(item))) {
      (byName[name] ??= [])[row] = !primitive && Object.hasOwn(item, name) ? show(item[name]) : "";
    }
  });
  const columns: Column[] = [["(index)", indices], ...Object.entries(byName)];
  return primitives.length > 0 ? [...columns, ["Values", primitives]] : columns;
}

/** `undefined` for data that cannot be a table. */
export function tableOf(data: unknown, wanted: unknown, options: InspectOptions | undefined): string | undefined {
  if (wanted !== undefined) validateArray(wanted, "properties");
  if (!isObject(data)) return undefined;
  const show = (value: unknown) => {
    const large =
      isObject(value) && !Array.isArray(value) && !types.isTypedArray(value) && Object.keys(value).length > 2;
    return inspect(value, { depth: large ? -1 : 0, maxArrayLength: 3, breakLength: Infinity, ...options });
  };
  const isCollection = [types.isMap, types.isSet, types.isMapIterator, types.isSetIterator].some((is) => is(data));
  return draw(isCollection ? collectionColumns(data, show) : recordColumns(data, wanted, show));
}
