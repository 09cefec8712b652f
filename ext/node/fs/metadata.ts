// Reading and changing what the file system records about a file.

import { invalidArgType, outOfRange } from "../../base/errors.ts";
import { validateInteger } from "../../base/validate.ts";
import { toFd, toMode, toPath, toTime } from "./arguments.ts";
import type { Path, Steps } from "./calls.ts";
import { BigIntStats, StatFs, Stats } from "./stats.ts";

type Locate = (file: unknown) => Path | number;

function statusReader(name: "stat" | "lstat" | "fstat", locate: Locate) {
  return function* (file: unknown, options?: { bigint?: boolean; throwIfNoEntry?: boolean }): Steps<Stats | undefined> {
    const bigint = options?.bigint === true;
    const fields = yield [name, locate(file), bigint, options?.throwIfNoEntry === false];
    return fields && new (bigint ? BigIntStats : Stats)(fields);
  };
}

export const stat = statusReader("stat", toPath);
export const lstat = statusReader("lstat", toPath);
export const fstat = statusReader("fstat", toFd);

export function* statfs(path: unknown, options?: { bigint?: boolean }): Steps<StatFs> {
  return new StatFs(yield ["statfs", toPath(path), options?.bigint === true, false]);
}

/** The three bits that `access` and `copyFile` take. */
export function toModeBits(mode: unknown): number {
  if (mode === undefined || mode === null) return 0;
  if (typeof mode !== "number") throw invalidArgType("mode", "integer", mode);
  if (!(mode >= 0 && mode < 8)) throw outOfRange("mode", ">= 0 && <= 7", mode);
  return Math.trunc(mode);
}

export function* access(path: unknown, mode?: unknown): Steps {
  yield ["access", toPath(path), toModeBits(mode)];
}

export function* exists(path: unknown): Steps<boolean> {
  try {
    return yield ["exists", toPath(path)];
  } catch {
    return false;
  }
}

export function* chmod(path: unknown, mode: unknown): Steps {
  yield ["chmod", toPath(path), toMode(mode)];
}

export function* fchmod(fd: unknown, mode: unknown): Steps {
  yield ["fchmod", toFd(fd), toMode(mode)];
}

function ownerChanger(name: "chown" | "lchown" | "fchown", locate: Locate) {
  return function* (file: unknown, uid: unknown, gid: unknown): Steps {
    const target = locate(file);
    validateInteger(uid, "uid", -1, 2 ** 32 - 1);
    validateInteger(gid, "gid", -1, 2 ** 32 - 1);
    yield [name, target, uid, gid];
  };
}

export const chown = ownerChanger("chown", toPath);
export const lchown = ownerChanger("lchown", toPath);
export const fchown = ownerChanger("fchown", toFd);

function timeChanger(name: "utime" | "lutime" | "futime", locate: Locate) {
  return function* (file: unknown, accessed: unknown, modified: unknown): Steps {
    yield [name, locate(file), toTime(accessed, "atime"), toTime(modified, "mtime")];
  };
}

export const utimes = timeChanger("utime", toPath);
export const lutimes = timeChanger("lutime", toPath);
export const futimes = timeChanger("futime", toFd);
