// A stream's life from `_construct` to "close". The two sides of a duplex share one.

import { AbortError } from "../../base/errors.ts";
import { nextTick } from "../../event_loop/ticks.ts";
import defer * as aborting from "./abort.ts";
import defer * as errors from "./errors.ts";
import defer * as finishing from "./finished.ts";
import type { ReadableState } from "./readable_state.ts";
import type { Options } from "./side.ts";
import { type Callback, defineMembers, Stream, type StreamLike } from "./stream.ts";
import type { WritableState } from "./writable_state.ts";

/** `eventNames` lists these first, in this order. */
const STREAM_EVENTS = ["close", "error", "prefinish", "finish", "drain", "data", "end", "readable"];

export class Life {
  readonly stream: StreamLike;
  readable: ReadableState | undefined = undefined;
  writable: WritableState | undefined = undefined;
  autoDestroy: boolean;
  emitClose: boolean;

  constructed = true;
  /** `destroy` has been called. */
  destroyed = false;
  /** `_destroy` has called back. */
  closed = false;
  closeEmitted = false;
  /** The first error. */
  errored: any = null;
  errorEmitted = false;
  /** The rest of a `destroy` that waits for `_construct`. */
  #postponed: Callback | undefined = undefined;

  constructor(stream: StreamLike, options: Options) {
    this.stream = stream;
    this.autoDestroy = options.autoDestroy !== false;
    this.emitClose = options.emitClose !== false;
  }

  /** Neither destroyed nor failed. */
  get healthy(): boolean {
    return !this.destroyed && !this.errored;
  }

  /** Sets up the stream, once it has its sides. */
  begin(options: Options): void {
    const { stream } = this;
    if (typeof options.destroy === "function") stream._destroy = options.destroy;
    if (typeof options.construct === "function") stream._construct = options.construct;
    Stream.call(stream, options);
    if (typeof stream._construct === "function" && this.constructed) {
      this.constructed = false;
      nextTick(() => this.#construct());
    }
    if (options.signal) aborting.addAbortSignal(options.signal, stream);
  }

  #construct(): void {
    let called = false;
    const settle = (error: unknown) => {
      if (called) return this.fail(error ?? errors.multipleCallback());
      called = this.constructed = true;
      if (this.destroyed) return this.#postponed?.(error);
      if (error) return this.fail(error, true);
      this.readable?.start();
      this.writable?.start();
    };
    const callback = (error: unknown) => nextTick(settle, error);
    try {
      this.stream._construct(callback);
    } catch (error) {
      callback(error);
    }
  }

  record(error: unknown): void {
    if (error && !this.errored) this.errored = error;
  }

  /** Reports an error. `later` keeps the event out of a call whose caller has had no time to listen. */
  fail(error: unknown, later = false): void {
    if (this.destroyed) return;
    if (this.autoDestroy) return void this.stream.destroy(error);
    if (!error) return;
    this.record(error);
    if (later) nextTick(() => this.#emitError(error));
    else this.#emitError(error);
  }

  #emitError(error: unknown): void {
    if (this.errorEmitted) return;
    this.errorEmitted = true;
    this.stream.emit("error", error);
  }

  /** "end" has been emitted. A duplex that may not be half open ends its other side too. */
  readingDone(): void {
    const { stream } = this;
    if (stream.allowHalfOpen !== false || !stream.writable) return this.sideDone();
    nextTick(() => {
      if (stream.writable && !stream.writableEnded && !stream.destroyed) stream.end();
    });
  }

  /** A side has emitted its last event. */
  sideDone(): void {
    if (this.autoDestroy && this.readable?.done !== false && this.writable?.done !== false) this.stream.destroy();
  }

  destroy(error: unknown, callback?: Callback): void {
    if (this.destroyed) return callback?.();
    this.writable?.abandon();
    this.record(error);
    this.destroyed = true;
    if (this.constructed) this.#close(error, callback);
    else this.#postponed = (failure) => this.#close(errors.combine(error, failure), callback);
  }

  #close(reason: unknown, callback?: Callback): void {
    let called = false;
    const closed = (error: unknown) => {
      if (called) return;
      called = this.closed = true;
      this.record(error);
      callback?.(error);
      nextTick(() => {
        if (error) this.#emitError(error);
        this.closeEmitted = true;
        if (this.emitClose) this.stream.emit("close");
      });
    };
    try {
      this.stream._destroy(reason || null, closed);
    } catch (error) {
      closed(error);
    }
  }

  reopen(): void {
    this.constructed = true;
    this.destroyed = this.closed = this.closeEmitted = this.errorEmitted = false;
    this.errored = null;
    this.readable?.reopen();
    this.writable?.reopen();
  }
}

/** Undefined for a prototype, and for an object that no stream's constructor has set up. */
const lifeOf = (stream: StreamLike): Life | undefined => (stream._readableState ?? stream._writableState)?.life;

/** The life for a new side of `stream`: that of its other side, if a constructor has given it one. */
export function lifeBeside(other: { life?: Life } | undefined, stream: object, options: Options): Life {
  return other?.life?.stream === stream ? other.life : new Life(stream, options);
}

/** Gives the prototype of `Readable` or `Writable` the members that concern the whole stream. */
export function defineLifeMembers(prototype: StreamLike): void {
  defineMembers(prototype, {
    get closed() {
      return lifeOf(this)?.closed ?? false;
    },
    get destroyed() {
      return lifeOf(this)?.destroyed ?? false;
    },
    set destroyed(value) {
      const life = lifeOf(this);
      if (life) life.destroyed = value;
    },
    get errored() {
      return lifeOf(this)?.errored ?? null;
    },

    destroy(error?: unknown, callback?: Callback) {
      const life = lifeOf(this) ?? new Life(this, {});
      life.destroy(error, typeof callback === "function" ? callback : undefined);
      return this;
    },
    _destroy(error: unknown, callback: Callback) {
      callback(error);
    },
    _undestroy() {
      lifeOf(this)?.reopen();
    },

    eventNames() {
      const names = Stream.prototype.eventNames.call(this);
      return [...new Set([...STREAM_EVENTS.filter((name) => names.includes(name)), ...names])];
    },

    [Symbol.for("nodejs.rejection")](error: unknown) {
      this.destroy(error);
    },
    async [Symbol.asyncDispose]() {
      const { readable, writable } = lifeOf(this)!;
      if (!this.destroyed) this.destroy((readable ?? writable)!.done ? null : new AbortError());
      await new Promise((resolve) => finishing.finished(this, resolve));
    },
  });
}
