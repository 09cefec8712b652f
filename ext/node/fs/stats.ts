// What `stat`, `statfs` and `readdir` return.

import { constants } from "./constants.ts";

const { S_IFBLK, S_IFCHR, S_IFDIR, S_IFIFO, S_IFLNK, S_IFMT, S_IFREG, S_IFSOCK } = constants;

/** The bits of a mode, by the `UV_DIRENT_*` constant. */
const FORMATS = [0, S_IFREG, S_IFDIR, S_IFLNK, S_IFIFO, S_IFSOCK, S_IFCHR, S_IFBLK];
export const kindOf = (mode: number): number => FORMATS.indexOf(mode & S_IFMT);
const FORMAT = Symbol("format");

abstract class Typed {
  abstract [FORMAT](): number;

  isFile(): boolean {
    return this[FORMAT]() === S_IFREG;
  }

  isDirectory(): boolean {
    return this[FORMAT]() === S_IFDIR;
  }

  isSymbolicLink(): boolean {
    return this[FORMAT]() === S_IFLNK;
  }

  isFIFO(): boolean {
    return this[FORMAT]() === S_IFIFO;
  }

  isSocket(): boolean {
    return this[FORMAT]() === S_IFSOCK;
  }

  isCharacterDevice(): boolean {
    return this[FORMAT]() === S_IFCHR;
  }

  isBlockDevice(): boolean {
    return this[FORMAT]() === S_IFBLK;
  }
}

export class Dirent extends Typed {
  name: string | Buffer;
  parentPath: string | Uint8Array;
  #kind: number;

  constructor(name: string | Buffer, kind: number, parentPath: string | Uint8Array) {
    super();
    this.name = name;
    this.parentPath = parentPath;
    this.#kind = kind;
  }

  [FORMAT](): number {
    return FORMATS[this.#kind];
  }
}

const TIMES = ["atime", "mtime", "ctime", "birthtime"];

// The fields are only declared, and then assigned in order, which V8 does fastest.
class Status<T extends number | bigint> extends Typed {
  [time: `${string}${"Ms" | "Ns"}`]: T;
  declare dev: T;
  declare mode: T;
  declare nlink: T;
  declare uid: T;
  declare gid: T;
  declare rdev: T;
  declare blksize: T;
  declare ino: T;
  declare size: T;
  declare blocks: T;

  /** `fields` is from the call: these ten, then the seconds and nanoseconds of each time. */
  constructor(fields: T[] = []) {
    super();
    this.dev = fields[0];
    this.mode = fields[1];
    this.nlink = fields[2];
    this.uid = fields[3];
    this.gid = fields[4];
    this.rdev = fields[5];
    this.blksize = fields[6];
    this.ino = fields[7];
    this.size = fields[8];
    this.blocks = fields[9];
  }

  [FORMAT](): number {
    return Number(this.mode) & S_IFMT;
  }
}

// Dates are made at first use, as most callers want none.
for (const time of TIMES) {
  const set = function (this: object, value: unknown) {
    Reflect.defineProperty(this, time, { value, writable: true, enumerable: true, configurable: true });
  };
  const get = function (this: Status<number | bigint>) {
    const date = new Date(Math.round(Number(this[`${time}Ms`])));
    set.call(this, date);
    return date;
  };
  Object.defineProperty(Status.prototype, time, { get, set, enumerable: true, configurable: true });
}

export class Stats extends Status<number> {
  constructor(first?: number[] | number, ...rest: number[]) {
    // A program passes the ten fields one by one, and then each time in milliseconds.
    const fields = Array.isArray(first)
      ? first
      : [first!, ...rest].flatMap((field, index) => (index < 10 ? field : [0, field * 1e6]));
    super(fields);
    this.atimeMs = fields[10] * 1e3 + fields[11] / 1e6;
    this.mtimeMs = fields[12] * 1e3 + fields[13] / 1e6;
    this.ctimeMs = fields[14] * 1e3 + fields[15] / 1e6;
    this.birthtimeMs = fields[16] * 1e3 + fields[17] / 1e6;
  }
}

export class BigIntStats extends Status<bigint> {
  constructor(fields: bigint[]) {
    super(fields);
    const nanoseconds = TIMES.map((_, index) => fields[10 + 2 * index] * 1_000_000_000n + fields[11 + 2 * index]);
    TIMES.forEach((time, index) => (this[`${time}Ms`] = nanoseconds[index] / 1_000_000n));
    TIMES.forEach((time, index) => (this[`${time}Ns`] = nanoseconds[index]));
  }
}

export class StatFs {
  constructor([type, bsize, frsize, blocks, bfree, bavail, files, ffree]: (number | bigint)[]) {
    Object.assign(this, { type, bsize, frsize, blocks, bfree, bavail, files, ffree });
  }
}
