// The operations on directories and on the names in them.

import { codedError, invalidArgValue } from "../../base/errors.ts";
import { validateBoolean, validateInteger, validateObject, validateOneOf } from "../../base/validate.ts";
import { concat, decode, isRaw, pathText, toMode, toOptions, toPath, type Options } from "./arguments.ts";
import type { Path, Steps } from "./calls.ts";
import { constants } from "./constants.ts";
import { lstat, toModeBits } from "./metadata.ts";
import { Dirent } from "./stats.ts";

type Name = string | Buffer;

/** An error that is found by looking at a file, where no system call failed. */
export function fileError(
  code: string,
  summary: string,
  info: { code: string; errno: number; syscall: string; path: string; message: string },
): Error {
  const { errno, syscall, path } = info;
  const error = codedError(Error, code, `${summary}: ${syscall} returned ${info.code} (${info.message}) ${path}`);
  return Object.assign(error, { name: "SystemError", info, errno, syscall, path });
}

export function join(directory: Path, name: Path): Path {
  const last = directory.at(-1);
  return concat(last === undefined || last === "/" || last === 0x2f ? directory : concat(directory, "/"), name);
}

function* list(root: Path, options: Options): Steps<(Name | Dirent)[]> {
  const { encoding, recursive, withFileTypes } = options;
  validateBoolean(recursive ?? false, "options.recursive");
  const raw = isRaw(encoding);
  if (!recursive && !withFileTypes) {
    const names = yield ["scandir", root, raw, false];
    return raw ? names.map((name: ArrayBuffer) => decode(name, encoding)) : names;
  }
  const found = [];
  // Relative to the root. It grows as it is walked.
  const directories: Path[] = [""];
  for (const directory of directories) {
    const parent = directory === "" ? root : join(root, directory);
    const listing = yield ["scandir", parent, raw, true];
    for (let i = 0; i < listing.length; i += 2) {
      const relative = recursive ? join(directory, decode(listing[i], "buffer")) : "";
      if (withFileTypes) found.push(new Dirent(decode(listing[i], encoding), listing[i + 1], parent));
      else found.push(raw && encoding !== "buffer" ? (relative as Buffer).toString(encoding!) : (relative as Name));
      if (recursive && listing[i + 1] === constants.UV_DIRENT_DIR) directories.push(relative);
    }
  }
  return found;
}

export function* readdir(path: unknown, options?: unknown): Steps<(Name | Dirent)[]> {
  return yield* list(toPath(path), toOptions(options));
}

export function* mkdir(path: unknown, options?: any): Steps<string | undefined> {
  const { mode = 0o777, recursive = false } = typeof options === "object" ? (options ?? {}) : { mode: options };
  const directory = toPath(path);
  validateBoolean(recursive, "options.recursive");
  return yield ["mkdir", directory, toMode(mode), recursive];
}

function nameReader(call: "readlink" | "realpath" | "mkdtemp", locate: (path: unknown) => Path) {
  return function* (path: unknown, options?: unknown): Steps<Name> {
    const { encoding } = toOptions(options);
    return decode(yield [call, locate(path), isRaw(encoding)], encoding);
  };
}

export const readlink = nameReader("readlink", toPath);
export const realpath = nameReader("realpath", (path) => toPath(path) || ".");
export const mkdtemp = nameReader("mkdtemp", (prefix) => concat(toPath(prefix, "prefix"), "XXXXXX"));

/** `mkdtemp`, with the means to remove the directory wherever the process has gone meanwhile. */
export function* mkdtempDisposable(prefix: unknown, options: unknown, dispose: symbol, run: (steps: Steps) => unknown) {
  const path = yield* mkdtemp(prefix, options);
  const absolute = yield* realpath(path, "buffer");
  const remove = () => run(rm(absolute, { recursive: true, force: true }));
  return { path, remove, [dispose]: remove };
}

export function* rename(from: unknown, to: unknown): Steps {
  yield ["rename", toPath(from, "oldPath"), toPath(to, "newPath")];
}

export function* link(from: unknown, to: unknown): Steps {
  yield ["link", toPath(from, "existingPath"), toPath(to, "newPath")];
}

export function* symlink(target: unknown, path: unknown, type?: unknown): Steps {
  validateOneOf(type, "type", ["dir", "file", "junction", null, undefined]);
  yield ["symlink", toPath(target, "target"), toPath(path)];
}

export function* copyFile(from: unknown, to: unknown, mode?: unknown): Steps {
  yield ["copyfile", toPath(from, "src"), toPath(to, "dest"), toModeBits(mode)];
}

export function* unlink(path: unknown): Steps {
  yield ["unlink", toPath(path)];
}

export function* rmdir(path: unknown, options: any = {}): Steps {
  const directory = toPath(path);
  validateObject(options, "options");
  const { recursive } = options as Options;
  if (recursive !== undefined) throw invalidArgValue("options.recursive", recursive, "is no longer supported");
  yield ["rmdir", directory];
}

/** Failures that another process may have caused, and that may pass. */
const PASSING = ["EBUSY", "EMFILE", "ENFILE", "ENOTEMPTY", "EPERM"];

export function* rm(path: unknown, options: unknown = {}): Steps {
  const target = toPath(path);
  validateObject(options, "options");
  const { force = false, recursive = false, maxRetries = 0, retryDelay = 100 } = options as Options;
  validateBoolean(force, "options.force");
  validateBoolean(recursive, "options.recursive");
  validateInteger(maxRetries, "options.maxRetries", 0);
  validateInteger(retryDelay, "options.retryDelay", 0);
  const status = yield* lstat(target, { throwIfNoEntry: !force });
  if (status === undefined) return;
  if (status.isDirectory() && !recursive) {
    const info = { code: "EISDIR", errno: 21, syscall: "rm", path: pathText(target), message: "is a directory" };
    throw fileError("ERR_FS_EISDIR", "Path is a directory", info);
  }
  for (let retries = 1; ; retries++) {
    try {
      return yield [status.isDirectory() ? "rm" : "unlink", target];
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === "ENOENT") return;
      if (retries > maxRetries || !PASSING.includes(code!)) throw error;
    }
    yield ["sleep", retries * retryDelay];
  }
}
