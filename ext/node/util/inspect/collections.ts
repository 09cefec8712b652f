// The items of arrays, buffers, maps, sets and their iterators.

import { op_preview_entries } from "ext:ops";
import { counted } from "./primitives.ts";
import type { Printer } from "./printer.ts";

const more = (count: number): string => `... ${counted(count, "more item")}`;

/** Shows as many of the `size` items as `maxArrayLength` allows, and counts the rest. */
export function limited<T>(items: Iterable<T>, size: number, printer: Printer, show: (item: T) => string): string[] {
  const shown = [];
  for (const item of items) {
    if (shown.length >= printer.options.maxArrayLength) break;
    shown.push(show(item));
  }
  if (shown.length < size) shown.push(more(size - shown.length));
  return shown;
}

/** A run of holes counts as one item. */
export function arrayItems(array: object, length: number, printer: Printer, level: number): string[] {
  const shown = [];
  let keys: string[] | undefined;
  let present = 0;
  let index = 0;
  while (index < length && !(shown.length >= printer.options.maxArrayLength)) {
    const descriptor = Object.getOwnPropertyDescriptor(array, index);
    if (descriptor !== undefined) {
      shown.push(printer.slot(descriptor, array, level));
      present++;
      index++;
      continue;
    }
    // Indices come first among the keys, in order, so the next key tells where the holes end.
    const key = (keys ??= Object.getOwnPropertyNames(array))[present];
    const end = key === "length" ? length : Number(key);
    shown.push(printer.style(`<${counted(end - index, "empty item")}>`, "undefined"));
    index = end;
  }
  if (index < length) shown.push(more(length - index));
  return shown;
}

export function bufferContents(buffer: ArrayBufferLike, printer: Printer): string {
  let bytes;
  try {
    bytes = new Uint8Array(buffer);
  } catch {
    return printer.style("(detached)", "special");
  }
  const shown = bytes.subarray(0, Math.max(0, printer.options.maxArrayLength));
  const rest = shown.length < bytes.length ? ` ... ${counted(bytes.length - shown.length, "more byte")}` : "";
  return `${printer.style("[Uint8Contents]", "special")}: <${shown.toHex().replace(/..(?!$)/g, "$& ")}${rest}>`;
}

export function mapEntry([key, value]: unknown[], printer: Printer, level: number): string {
  return `${printer.nested(key, level)} => ${printer.nested(value, level)}`;
}

/** Each item is a key and a value, or a value alone. */
function preview(object: object): unknown[][] & { paired: boolean } {
  const [flat, paired] = op_preview_entries(object);
  const size = paired ? 2 : 1;
  const items = Array.from({ length: flat.length / size }, (_, i) => flat.slice(i * size, (i + 1) * size));
  return Object.assign(items, { paired });
}

export function iteratorPreview(iterator: object, printer: Printer) {
  const left = preview(iterator);
  const show = (item: unknown[], level: number) => {
    const parts = item.map((part) => printer.nested(part, level));
    if (!left.paired) return parts[0];
    printer.indent += 2;
    const pair = printer.arrange(parts, { head: "", open: "[", close: "]" }, level);
    printer.indent -= 2;
    return pair;
  };
  const items = (level: number) => limited(left, left.length, printer, (item) => show(item, level));
  return { paired: left.paired, items };
}

export function weakItems(collection: object, printer: Printer, level: number): string[] {
  if (!printer.options.showHidden) return [printer.style("<items unknown>", "special")];
  const held = preview(collection);
  const show = (item: unknown[]) => (held.paired ? mapEntry(item, printer, level) : printer.nested(item[0], level));
  const shown = limited(held, held.length, printer, show);
  // They are in no particular order, so sorting makes the output repeatable.
  const count = Math.min(held.length, Math.max(0, printer.options.maxArrayLength));
  return shown.slice(0, count).sort().concat(shown.slice(count));
}
