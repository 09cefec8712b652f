// `Readable`. Its members check arguments, and leave the work to `ReadableState` and flow.ts.

import type * as Node from "node:stream";
import type { Listener } from "../events/emitter.ts";
import defer * as errors from "./errors.ts";
import * as flow from "./flow.ts";
import defer * as fromIterable from "./from_iterable.ts";
import defer * as fromWeb from "./from_web.ts";
import defer * as iteration from "./iterator.ts";
import defer * as legacy from "./legacy.ts";
import { defineLifeMembers, lifeBeside } from "./life.ts";
import defer * as operators from "./operators.ts";
import defer * as piping from "./pipe.ts";
import { ANY } from "./read_buffer.ts";
import { ReadableState } from "./readable_state.ts";
import type { Options } from "./side.ts";
import { defineMembers, inherit, isInstance, Stream, type StreamLike } from "./stream.ts";
import defer * as toWeb from "./to_web.ts";

export interface Readable extends Node.Readable {
  _readableState: ReadableState;
  _undestroy(): void;
}

interface ReadableConstructor extends Pick<typeof Node.Readable, "from" | "fromWeb" | "toWeb"> {
  new (options?: Node.ReadableOptions): Readable;
  prototype: Readable;
}

/** Marks the prototype of `Duplex`, whose instances take options for each side. */
export const IS_DUPLEX = Symbol("isDuplex");

export const Readable = function Readable(this: StreamLike, options?: Options): unknown {
  if (!isInstance(this, Readable)) return Reflect.construct(Readable, [options]);
  options ??= {};
  const life = lifeBeside(this._writableState, this, options);
  this._readableState = new ReadableState(life, options, IS_DUPLEX in this);
  life.begin(options);
} as unknown as ReadableConstructor;

inherit(Readable, Stream);
defineLifeMembers(Readable.prototype);

const emitter = Stream.prototype;

function on(this: Readable, name: string | symbol, listener: Listener): Readable {
  emitter.on.call(this, name, listener);
  flow.listenerAdded(this, name);
  return this;
}

function removeListener(this: Readable, name: string | symbol, listener: Listener): Readable {
  emitter.removeListener.call(this, name, listener);
  flow.listenersRemoved(this, name);
  return this;
}

defineMembers(Readable.prototype, {
  on,
  addListener: on,
  removeListener,
  off: removeListener,

  removeAllListeners(...which: [name?: string | symbol]) {
    emitter.removeAllListeners.apply(this, which);
    flow.listenersRemoved(this, which[0]);
    return this;
  },

  push(chunk: unknown, encoding?: BufferEncoding) {
    return this._readableState.push(chunk, encoding);
  },

  unshift(chunk: unknown, encoding?: BufferEncoding) {
    return this._readableState.unshift(chunk, encoding);
  },

  read(size?: any) {
    const state = this._readableState;
    if (size === undefined) return state.take(ANY);
    if (!Number.isInteger(size)) size = Number.parseInt(size, 10);
    if (Number.isNaN(size)) return state.take(ANY);
    if (size > 0) return state.take(size);
    state.prime();
    return null;
  },

  _read(_size: number) {
    throw errors.notImplemented("_read()");
  },

  setEncoding(encoding: BufferEncoding) {
    this._readableState.setEncoding(encoding);
    return this;
  },

  resume() {
    flow.resume(this);
    return this;
  },

  pause() {
    flow.pause(this);
    return this;
  },

  isPaused() {
    return this._readableState.paused || this._readableState.flowing === false;
  },

  pipe(destination: StreamLike, options?: { end?: boolean }) {
    return piping.pipe(this, destination, options);
  },

  unpipe(destination?: StreamLike) {
    piping.unpipe(this, destination);
    return this;
  },

  wrap(source: StreamLike) {
    legacy.wrap(this, source);
    return this;
  },

  iterator(options?: Options) {
    return iteration.iterate(this, options);
  },

  [Symbol.asyncIterator]() {
    return iteration.iterate(this);
  },

  compose(stream: unknown, options?: Options) {
    return operators.compose(this, stream, options);
  },

  // These are also read on prototypes, which have no state.
  get readable() {
    const state = this._readableState;
    return state !== undefined && !state.done && !state.life.destroyed && !state.life.errorEmitted;
  },
  set readable(value) {
    if (this._readableState) this._readableState.readable = Boolean(value);
  },
  get readableAborted() {
    const state = this._readableState;
    return state !== undefined && !state.done && !state.life.healthy;
  },
  get readableBuffer() {
    return this._readableState?.buffer;
  },
  get readableDidRead() {
    return this._readableState?.dataEmitted;
  },
  get readableEncoding() {
    return this._readableState?.encoding ?? null;
  },
  get readableEnded() {
    return this._readableState?.endEmitted ?? false;
  },
  get readableFlowing() {
    return this._readableState?.flowing;
  },
  set readableFlowing(value) {
    if (this._readableState) this._readableState.flowing = value;
  },
  get readableHighWaterMark() {
    return this._readableState?.highWaterMark;
  },
  get readableLength() {
    return this._readableState?.length;
  },
  get readableObjectMode() {
    return this._readableState?.objectMode ?? false;
  },
});

/** Defines a method that, like those of `Iterator.prototype`, is not enumerable. */
function defineOperator(name: keyof typeof operators.byName, length: number): void {
  const { [name]: value } = {
    [name](this: Readable, ...args: unknown[]) {
      return Reflect.apply(operators.byName[name], undefined, [this, ...args]);
    },
  };
  Object.defineProperty(value, "length", { value: length });
  Object.defineProperty(Readable.prototype, name, { value, writable: true, configurable: true });
}

for (const name of ["drop", "every", "find", "some", "take", "toArray"] as const) defineOperator(name, 1);
for (const name of ["filter", "flatMap", "forEach", "map"] as const) defineOperator(name, 2);
defineOperator("reduce", 3);

Object.assign(Readable, {
  ReadableState,
  from: (iterable: unknown, options?: Options) => fromIterable.from(Readable, iterable, options),
  fromWeb: (stream: ReadableStream, options?: Options) => fromWeb.readable(stream, options),
  toWeb: (stream: StreamLike, options?: Options) => toWeb.readable(stream, options),
  wrap: (source: StreamLike, options?: Options) => legacy.readableOf(source, options),
});
