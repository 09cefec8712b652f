// `node:path/win32`.

import { validateString } from "../../base/validate.ts";
import process from "../process.ts";
import { concatenate, dissectors, route, sharedLength, simplify } from "./common.ts";
import defer * as glob from "./glob.ts";
import posix from "./posix.ts";

const SEPARATOR = /[\\/]/;
const DRIVE = /^[a-z]:/i;
const SHARE = /^[\\/]{2}([^\\/]+)[\\/]+([^\\/]+)/;
/** A name that Windows takes for a device in any folder. */
const RESERVED = /^(?:CON|PRN|AUX|NUL|(?:COM|LPT)[1-9¹²³]):/i;

const isSeparator = (code: number): boolean => code === 0x5c || code === 0x2f;
const driveLength = (path: string): number => (DRIVE.test(path) ? 2 : 0);

function rootLength(path: string): number {
  const volume = SHARE.exec(path)?.[0].length ?? driveLength(path);
  return isSeparator(path.charCodeAt(volume)) ? volume + 1 : volume;
}

/** Splits off the volume: a drive, a share, one of the namespaces `\\.` and `\\?`, or nothing. */
function splitVolume(path: string): { volume: string; absolute: boolean; rest: string } {
  const [whole, server, share] = SHARE.exec(path) ?? [];
  if (server === "." || server === "?") return { volume: `\\\\${server}`, absolute: true, rest: path.slice(4) };
  if (whole !== undefined) return { volume: `\\\\${server}\\${share}`, absolute: true, rest: path.slice(whole.length) };
  const drive = driveLength(path);
  return { volume: path.slice(0, drive), absolute: isSeparator(path.charCodeAt(drive)), rest: path.slice(drive) };
}

const simplified = (rest: string, absolute: boolean): string => simplify(rest.split(SEPARATOR), absolute).join("\\");

function isAbsolute(path: string): boolean {
  validateString(path, "path");
  return isSeparator(path.charCodeAt(0)) || isSeparator(path.charCodeAt(driveLength(path)));
}

function normalize(path: string): string {
  validateString(path, "path");
  let { volume, absolute, rest } = splitVolume(path);
  const device = RESERVED.exec(volume.length === 3 ? rest : path)?.[0];
  if (device !== undefined) {
    volume = absolute ? `\\\\?\\${device}` : `.\\${device}`;
    rest = rest.slice(device.length);
  }
  let body = simplified(rest, absolute) || (absolute ? "" : ".");
  if (body !== "" && isSeparator(path.charCodeAt(path.length - 1))) body += "\\";
  if (absolute) return `${volume}\\${body}`;
  // A relative path must not come out as one that names a drive or a device.
  const ambiguous = volume === "" && (DRIVE.test(body) || RESERVED.test(body) || /:(?:[\\/]|$)/.test(path));
  return (ambiguous ? ".\\" : volume) + body;
}

function join(...paths: string[]): string {
  let joined = concatenate(paths, "\\");
  // Only a first part that begins like a share can make one.
  if (!/^[\\/]{2}[^\\/]/.test(paths.find(Boolean) ?? "")) joined = joined.replace(/^[\\/]{2,}/, "\\");
  // What `..` means after a device is not for a library to say.
  if (joined.split("\\").some((segment) => RESERVED.test(segment))) return joined.replaceAll("/", "\\");
  return normalize(joined);
}

function resolve(...paths: string[]): string {
  let volume = "";
  let absolute = false;
  let rest = "";
  for (let i = paths.length - 1; i >= -1 && !(absolute && volume !== ""); i--) {
    const path = i < 0 ? process.cwd() : paths[i];
    validateString(path, `paths[${i}]`);
    const part = splitVolume(path);
    volume ||= part.volume;
    if (absolute || (part.volume !== "" && part.volume.toLowerCase() !== volume.toLowerCase())) continue;
    rest = `${part.rest}\\${rest}`;
    absolute = part.absolute;
  }
  return `${volume}${absolute ? "\\" : ""}${simplified(rest, absolute)}` || ".";
}

function relative(from: string, to: string): string {
  validateString(from, "from");
  validateString(to, "to");
  const target = resolve(to);
  const start = simplify(resolve(from).toLowerCase().split("\\"), true);
  const goal = simplify(target.split("\\"), true);
  const shared = sharedLength(start, simplify(target.toLowerCase().split("\\"), true));
  return shared === 0 && start.length > 0 && goal.length > 0 ? target : route(start, goal, shared).join("\\");
}

function toNamespacedPath(path: string): string {
  if (typeof path !== "string" || path === "") return path;
  const resolved = resolve(path);
  if (resolved.length <= 2) return path;
  if (/^\\\\[^?.]/.test(resolved)) return `\\\\?\\UNC\\${resolved.slice(2)}`;
  return /^[a-z]:\\/i.test(resolved) ? `\\\\?\\${resolved}` : resolved;
}

const win32 = {
  resolve,
  normalize,
  isAbsolute,
  join,
  relative,
  toNamespacedPath,
  ...dissectors({ sep: "\\", isSeparator, rootLength, driveLength }),
  matchesGlob: (path: string, pattern: string): boolean => glob.matchesGlob(path, pattern, true),
  sep: "\\",
  delimiter: ";",
  _makeLong: toNamespacedPath,
};
Object.assign(win32, { win32, posix });

export default win32;
