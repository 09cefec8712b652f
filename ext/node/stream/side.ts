// What the readable and the writable side of a stream have in common.

import { invalidArgValue } from "../../base/errors.ts";
import { validateInteger } from "../../base/validate.ts";
import { validateEncoding } from "./chunks.ts";
import type { Life } from "./life.ts";

/** The options of any kind of stream. */
export type Options = Record<string, any>;

const defaultMarks = { bytes: 64 * 1024, objects: 16 };

export function getDefaultHighWaterMark(objectMode?: boolean): number {
  return objectMode ? defaultMarks.objects : defaultMarks.bytes;
}

export function setDefaultHighWaterMark(objectMode: boolean, value: number): void {
  validateInteger(value, "value", 0);
  defaultMarks[objectMode ? "objects" : "bytes"] = value;
}

/** The names of the options by which a duplex sets up one side alone. */
export interface SideOptions {
  objectMode: string;
  highWaterMark: string;
}

export abstract class Side {
  // Declared only: a field would be defined first and assigned after, for every stream.
  declare readonly life: Life;
  declare objectMode: boolean;
  declare highWaterMark: number;
  declare defaultEncoding: BufferEncoding;
  /** How much the side holds: a number of objects, bytes or characters. */
  declare length: number;

  constructor(life: Life, options: Options, own: SideOptions | undefined) {
    this.life = life;
    this.objectMode = Boolean(options.objectMode || (own && options[own.objectMode]));
    const name = own && (options.highWaterMark ?? null) === null ? own.highWaterMark : "highWaterMark";
    const mark = options[name] ?? getDefaultHighWaterMark(this.objectMode);
    if (!Number.isInteger(mark) || mark < 0) throw invalidArgValue(`options.${name}`, mark);
    this.highWaterMark = mark;
    const encoding = options.defaultEncoding ?? "utf8";
    validateEncoding(encoding);
    this.defaultEncoding = encoding === "utf-8" ? "utf8" : encoding;
    this.length = 0;
  }

  /** An empty side has room whatever its mark. */
  get hasRoom(): boolean {
    return this.length < this.highWaterMark || this.length === 0;
  }

  /** What `chunk` adds to `length`. */
  protected weigh(chunk: any): number {
    return this.objectMode ? 1 : chunk.length;
  }

  /** Whether the side has emitted its last event, or was never in use. */
  abstract get done(): boolean;

  /** Takes up the work that waited for `_construct`. */
  abstract start(): void;

  /** Returns to the state before the side ended. */
  abstract reopen(): void;
}

// Packages look for the state of the whole stream on either of its sides.
for (const name of [
  "autoDestroy",
  "closed",
  "closeEmitted",
  "constructed",
  "destroyed",
  "emitClose",
  "errored",
  "errorEmitted",
] as const) {
  Object.defineProperty(Side.prototype, name, {
    get(this: Side) {
      return this.life[name];
    },
    set(this: Side, value: never) {
      this.life[name] = value;
    },
    configurable: true,
  });
}
