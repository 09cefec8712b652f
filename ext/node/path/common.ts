// What POSIX and Windows paths have in common: everything that follows the root.

import { invalidArgType } from "../../base/errors.ts";
import { validateString } from "../../base/validate.ts";

export interface ParsedPath {
  root: string;
  dir: string;
  base: string;
  ext: string;
  name: string;
}

export interface Syntax {
  sep: string;
  isSeparator(code: number): boolean;
  rootLength(path: string): number;
  /** The length of a leading drive, such as `C:`. */
  driveLength(path: string): number;
}

/** Drops empty and `.` segments and applies `..` ones, which are kept only above the start of a relative path. */
export function simplify(segments: readonly string[], absolute: boolean): string[] {
  const kept: string[] = [];
  for (const segment of segments) {
    if (segment === "" || segment === ".") continue;
    if (segment !== "..") kept.push(segment);
    else if (kept.length > 0 && kept.at(-1) !== "..") kept.pop();
    else if (!absolute) kept.push(segment);
  }
  return kept;
}

/** How many segments `a` and `b` begin with alike. */
export function sharedLength(a: readonly string[], b: readonly string[]): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/** The segments that lead from `from` to `to`, given how many they share. */
export function route(from: readonly string[], to: readonly string[], shared: number): string[] {
  return [...from.slice(shared).fill(".."), ...to.slice(shared)];
}

/** The paths that are not empty, with `sep` between them. */
export function concatenate(paths: readonly string[], sep: string): string {
  let joined = "";
  for (const path of paths) {
    validateString(path, "path");
    if (path !== "") joined = joined === "" ? path : joined + sep + path;
  }
  return joined;
}

function extensionOf(base: string): string {
  const dot = base.lastIndexOf(".");
  return dot <= 0 || base === ".." ? "" : base.slice(dot);
}

/** The functions that take a path apart, and put it together again. */
export function dissectors({ sep, isSeparator, rootLength, driveLength }: Syntax) {
  /** Where the last segment ends, and where it starts. Neither is before `floor`. */
  function baseEnd(path: string, floor: number): number {
    let end = path.length;
    while (end > floor && isSeparator(path.charCodeAt(end - 1))) end--;
    return end;
  }

  function baseStart(path: string, floor: number, end: number): number {
    let start = end;
    while (start > floor && !isSeparator(path.charCodeAt(start - 1))) start--;
    return start;
  }

  function dirname(path: string): string {
    validateString(path, "path");
    const root = rootLength(path);
    const start = baseStart(path, root, baseEnd(path, root));
    // POSIX lets exactly two leading slashes mean something else than one.
    if (sep === "/" && root === 1 && start === 2) return "//";
    return path.slice(0, Math.max(root, start - 1)) || ".";
  }

  function basename(path: string, suffix?: string): string {
    if (suffix !== undefined) validateString(suffix, "suffix");
    validateString(path, "path");
    if (suffix === path) return "";
    const drive = driveLength(path);
    const end = baseEnd(path, drive);
    const base = path.slice(baseStart(path, drive, end), end);
    return suffix && suffix !== base && base.endsWith(suffix) ? base.slice(0, -suffix.length) : base;
  }

  function extname(path: string): string {
    return extensionOf(basename(path));
  }

  function format(parts: Partial<ParsedPath>): string {
    if (typeof parts !== "object" || parts === null || Array.isArray(parts)) {
      throw invalidArgType("pathObject", "object", parts);
    }
    const { root, ext } = parts;
    const dir = parts.dir || root;
    const base = parts.base || `${parts.name || ""}${ext && ext[0] !== "." ? "." : ""}${ext || ""}`;
    return dir ? `${dir}${dir === root ? "" : sep}${base}` : base;
  }

  function parse(path: string): ParsedPath {
    validateString(path, "path");
    const root = rootLength(path);
    const end = baseEnd(path, root);
    const start = baseStart(path, root, end);
    const base = path.slice(start, end);
    const ext = extensionOf(base);
    const dir = path.slice(0, Math.max(root, start - 1));
    return { root: path.slice(0, root), dir, base, ext, name: base.slice(0, base.length - ext.length) };
  }

  return { dirname, basename, extname, format, parse };
}
