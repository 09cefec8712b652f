// Checks the arguments that many operations share, and puts them as the system calls take them.

import { invalidArgType, invalidArgValue } from "../../base/errors.ts";
import { validateAbortSignal, validateInteger } from "../../base/validate.ts";
import defer * as buffer from "../buffer/buffer.ts";
import defer * as url from "../url/file_url.ts";
import type { Path } from "./calls.ts";
import { constants } from "./constants.ts";

export const MAX_INT32 = 2 ** 31 - 1;

export function toPath(value: any, name = "path"): Path {
  const isUrl = typeof value === "object" && value?.href && value.protocol && value.auth === undefined;
  const path = isUrl ? url.fileURLToPath(value) : value;
  if (typeof path !== "string" && !(path instanceof Uint8Array)) {
    throw invalidArgType(name, ["string", "Buffer", "URL"], value);
  }
  if (typeof path === "string" ? path.includes("\0") : path.includes(0)) {
    throw invalidArgValue(name, path, "must be a string, Uint8Array, or URL without null bytes");
  }
  return path;
}

export const pathText = (path: Path): string => (typeof path === "string" ? path : buffer.Buffer.from(path).toString());

/** `a` and then `b`, in bytes if either is. */
export function concat(a: Path, b: Path): Path {
  if (typeof a === "string" && typeof b === "string") return a + b;
  return buffer.Buffer.concat([buffer.Buffer.from(a), buffer.Buffer.from(b)]);
}

export function toFd(fd: unknown): number {
  validateInteger(fd, "fd", 0, MAX_INT32);
  return fd;
}

export const toFile = (file: unknown): Path | number => (typeof file === "number" ? toFd(file) : toPath(file));

export function toMode(mode: unknown, name = "mode"): number {
  if (typeof mode === "string") {
    if (!/^[0-7]+$/.test(mode)) {
      throw invalidArgValue(name, mode, "must be a 32-bit unsigned integer or an octal string");
    }
    mode = parseInt(mode, 8);
  }
  validateInteger(mode, name, 0, 2 ** 32 - 1);
  return mode;
}

const { O_APPEND, O_CREAT, O_EXCL, O_RDONLY, O_RDWR, O_SYNC, O_TRUNC, O_WRONLY } = constants;
const FLAGS = new Map<unknown, number>();
for (const [spellings, bits] of Object.entries({
  r: 0,
  "rs sr": O_SYNC,
  w: O_CREAT | O_TRUNC,
  "wx xw": O_CREAT | O_TRUNC | O_EXCL,
  a: O_CREAT | O_APPEND,
  "ax xa": O_CREAT | O_APPEND | O_EXCL,
  "as sa": O_CREAT | O_APPEND | O_SYNC,
})) {
  for (const word of spellings.split(" ")) {
    FLAGS.set(word, bits | (bits & O_CREAT ? O_WRONLY : O_RDONLY)).set(`${word}+`, bits | O_RDWR);
  }
}

export function toFlags(flags: unknown): number {
  const bits = typeof flags === "number" ? flags : FLAGS.get(flags ?? "r");
  if (bits === undefined) throw invalidArgValue("flags", flags);
  validateInteger(bits, "flags", -MAX_INT32 - 1, MAX_INT32);
  return bits;
}

/** In seconds. */
export function toTime(time: unknown, name = "time"): number {
  if (typeof time === "string" && !Number.isNaN(Number(time))) return Number(time);
  if (Number.isFinite(time)) return (time as number) < 0 ? Date.now() / 1000 : (time as number);
  if (time instanceof Date) return time.getTime() / 1000;
  throw invalidArgType(name, ["Date", "Time in seconds"], time);
}

export interface Options {
  encoding?: BufferEncoding | "buffer" | null;
  signal?: AbortSignal;
  [name: string]: any;
}

export const isUtf8 = (encoding: unknown): boolean => encoding === "utf8" || encoding === "utf-8";

/** Options, or just an encoding. */
export function toOptions(given: unknown): Options {
  if (given === undefined || given === null || typeof given === "function") return {};
  if (typeof given !== "string" && typeof given !== "object") {
    throw invalidArgType("options", ["string", "Object"], given);
  }
  const options = (typeof given === "string" ? { encoding: given } : given) as Options;
  const { encoding, signal } = options;
  if (encoding && !isUtf8(encoding) && encoding !== "buffer" && !buffer.Buffer.isEncoding(encoding)) {
    throw invalidArgValue("encoding", encoding, "is invalid encoding");
  }
  validateAbortSignal(signal, "options.signal");
  return options;
}

/** Whether names in this encoding must come from the system as bytes. */
export const isRaw = (encoding: Options["encoding"]): boolean => Boolean(encoding) && !isUtf8(encoding);

/** What a call gave, as the text or the Buffer that the program asked for. */
export function decode(result: string | ArrayBuffer | Uint8Array, encoding: Options["encoding"]): string | Buffer {
  if (typeof result === "string") return result;
  const bytes = buffer.Buffer.from(result as Uint8Array);
  return encoding && encoding !== "buffer" ? bytes.toString(encoding) : bytes;
}
