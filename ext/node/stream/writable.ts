// `Writable`. Its members check arguments and leave the work to `WritableState`.

import type * as Node from "node:stream";
import { validateEncoding } from "./chunks.ts";
import { OPEN } from "./ending.ts";
import defer * as errors from "./errors.ts";
import defer * as fromWeb from "./from_web.ts";
import { defineLifeMembers, lifeBeside } from "./life.ts";
import type { Options } from "./side.ts";
import { type Callback, defineMembers, inherit, isInstance, Stream, type StreamLike } from "./stream.ts";
import defer * as toWeb from "./to_web.ts";
import { noCallback, WritableState } from "./writable_state.ts";

export interface Writable extends Node.Writable {
  _writableState: WritableState;
  _undestroy(): void;
}

interface WritableConstructor extends Pick<typeof Node.Writable, "fromWeb" | "toWeb"> {
  new (options?: Node.WritableOptions): Writable;
  prototype: Writable;
}

export const Writable = function Writable(this: StreamLike, options?: Options): unknown {
  if (!isInstance(this, Writable)) return Reflect.construct(Writable, [options]);
  options ??= {};
  const life = lifeBeside(this._readableState, this, options);
  this._writableState = new WritableState(life, options, life.readable?.duplex ?? false);
  life.begin(options);
} as unknown as WritableConstructor;

inherit(Writable, Stream);
defineLifeMembers(Writable.prototype);

/** The members that `Duplex` has too. */
export const writableMembers: object & ThisType<Writable> = {
  write(chunk: unknown, encoding?: string | Callback, callback?: Callback) {
    if (typeof encoding === "function") return this._writableState.write(chunk, undefined, encoding) === true;
    return this._writableState.write(chunk, encoding, typeof callback === "function" ? callback : noCallback) === true;
  },

  end(chunk?: unknown, encoding?: string | Callback, callback?: Callback) {
    if (typeof chunk === "function") {
      callback = chunk as Callback;
      chunk = undefined;
    }
    if (typeof encoding === "function") {
      callback = encoding;
      encoding = undefined;
    }
    const state = this._writableState;
    const result = chunk === undefined || chunk === null || state.write(chunk, encoding, noCallback);
    state.end(typeof callback === "function" ? callback : undefined, typeof result === "boolean" ? undefined : result);
    return this;
  },

  cork() {
    this._writableState.corked++;
  },

  uncork() {
    this._writableState.uncork();
  },

  setDefaultEncoding(encoding: unknown) {
    if (typeof encoding === "string") encoding = encoding.toLowerCase();
    validateEncoding(encoding);
    this._writableState.defaultEncoding = encoding;
    return this;
  },

  _write(chunk: unknown, encoding: BufferEncoding, callback: Callback) {
    if (!this._writev) throw errors.notImplemented("_write()");
    this._writev([{ chunk, encoding }], callback);
  },

  _writev: null,
};

defineMembers<Writable>(writableMembers as Writable, {
  // These are also read on prototypes, which have no state.
  get writable() {
    const state = this._writableState;
    return state !== undefined && state.writable !== false && state.stage === OPEN && state.life.healthy;
  },
  set writable(value) {
    if (this._writableState) this._writableState.writable = Boolean(value);
  },
  get writableAborted() {
    const state = this._writableState;
    return state !== undefined && !state.done && !state.life.healthy;
  },
  get writableBuffer() {
    return this._writableState?.getBuffer();
  },
  get writableCorked() {
    return this._writableState?.corked ?? 0;
  },
  get writableEnded() {
    return this._writableState?.ending ?? false;
  },
  get writableFinished() {
    return this._writableState?.finished ?? false;
  },
  get writableHighWaterMark() {
    return this._writableState?.highWaterMark;
  },
  get writableLength() {
    return this._writableState?.length;
  },
  get writableNeedDrain() {
    const state = this._writableState;
    return state !== undefined && state.needDrain && state.stage === OPEN && !state.life.destroyed;
  },
  get writableObjectMode() {
    return this._writableState?.objectMode ?? false;
  },
});

defineMembers(Writable.prototype, writableMembers);
defineMembers(Writable.prototype, {
  pipe() {
    this._writableState.life.fail(errors.cannotPipe());
  },
});

const hasInstance = Function.prototype[Symbol.hasInstance];

// A duplex inherits from `Readable` alone, yet is a `Writable` too.
Object.defineProperty(Writable, Symbol.hasInstance, {
  value(this: unknown, value: StreamLike) {
    return hasInstance.call(this, value) || (this === Writable && value?._writableState instanceof WritableState);
  },
});

Object.assign(Writable, {
  WritableState,
  fromWeb: (stream: WritableStream, options?: Options) => fromWeb.writable(stream, options),
  toWeb: (stream: StreamLike) => toWeb.writable(stream),
});
