// `node:path/posix`.

import { defineLazy } from "../../base/lazy.ts";
import { validateString } from "../../base/validate.ts";
import process from "../process.ts";
import { concatenate, dissectors, route, sharedLength, simplify } from "./common.ts";
import defer * as glob from "./glob.ts";
import defer * as windows from "./win32.ts";

const SLASH = 0x2f;
/** An empty, `.` or `..` segment. Most paths have none, and are normal as they are. */
const REDUNDANT = /\/\/|(?:^|\/)\.\.?(?:\/|$)/;

export function isAbsolute(path: string): boolean {
  validateString(path, "path");
  return path.charCodeAt(0) === SLASH;
}

export function normalize(path: string): string {
  const absolute = isAbsolute(path);
  if (!REDUNDANT.test(path)) return path || ".";
  const body = simplify(path.split("/"), absolute).join("/");
  if (absolute && body === "") return "/";
  return `${absolute ? "/" : ""}${body || "."}${path.endsWith("/") ? "/" : ""}`;
}

export function join(...paths: string[]): string {
  return normalize(concatenate(paths, "/"));
}

export function resolve(...paths: string[]): string {
  let joined = "";
  for (let i = paths.length - 1; i >= -1 && joined.charCodeAt(0) !== SLASH; i--) {
    const path = i < 0 ? process.cwd() : paths[i];
    if (typeof path !== "string") validateString(path, `paths[${i}]`);
    if (path !== "") joined = joined === "" ? path : `${path}/${joined}`;
  }
  const normal = normalize(joined);
  return normal.length > 1 && normal.endsWith("/") ? normal.slice(0, -1) : normal;
}

export function relative(from: string, to: string): string {
  validateString(from, "from");
  validateString(to, "to");
  const start = simplify(resolve(from).split("/"), true);
  const goal = simplify(resolve(to).split("/"), true);
  return route(start, goal, sharedLength(start, goal)).join("/");
}

function toNamespacedPath(path: string): string {
  return path;
}

export const { dirname, basename, extname, format, parse } = dissectors({
  sep: "/",
  isSeparator: (code) => code === SLASH,
  rootLength: (path) => (path.charCodeAt(0) === SLASH ? 1 : 0),
  driveLength: () => 0,
});

const posix = {
  resolve,
  normalize,
  isAbsolute,
  join,
  relative,
  toNamespacedPath,
  dirname,
  basename,
  extname,
  format,
  parse,
  matchesGlob: (path: string, pattern: string): boolean => glob.matchesGlob(path, pattern, false),
  sep: "/",
  delimiter: ":",
  _makeLong: toNamespacedPath,
};
defineLazy(posix, "win32", () => windows.default);
Object.assign(posix, { posix });

export default posix;
