// Places in a program's files, for reports of errors.

import { op_module_stalled, op_throw_site } from "ext:ops";

/** `line` counts from 1. `source` is the text of that line, and `start` and `end` are offsets in it. */
export type Site = NonNullable<ReturnType<typeof op_throw_site>>;

/** For each script that was made from another text, by its name: finds a site in that text. */
export const translations = new Map<unknown, (site: Site) => Site>();

const placed = new WeakMap<object, Site>();

const original = (site: Site): Site => translations.get(site.file)?.(site) ?? site;

/** Where `error` came from, in the file as it was written. For a syntax error, the faulty text. */
export function throwSite(error: unknown): Site | undefined {
  if (placed.has(error as object)) return placed.get(error as object);
  const site = op_throw_site(error);
  return site === null ? undefined : original(site);
}

/** Makes `site` the origin of `error`, and the first frame of its stack. */
export function placeError(error: Error, site: Site): Error {
  placed.set(error, site);
  const { stack } = error;
  if (typeof stack !== "string") return error;
  const heading = stack.indexOf(error.message) + error.message.length;
  error.stack = `${stack.slice(0, heading)}\n    at ${site.file}:${site.line}:${site.start + 1}${stack.slice(heading)}`;
  return error;
}

/** The file, the line and its text, with a mark under the place. */
export function showSite({ file, line, source, start, end }: Site): string {
  const indent = source.slice(0, start).replace(/[^\t]/g, " ");
  return `${file}:${line}\n${source}\n${indent}${"^".repeat(Math.max(1, Math.min(end, source.length) - start))}\n`;
}

export function describeStalledAwait(id: number | undefined): string {
  const site = id === undefined ? null : op_module_stalled(id);
  return `Detected unsettled top-level await${site === null ? "" : ` at ${showSite(original(site))}`}`;
}
