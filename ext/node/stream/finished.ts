// `stream.finished`: one callback for however a stream comes to its end.

import { abortedBy, invalidArgType } from "../../base/errors.ts";
import { validateAbortSignal, validateFunction, validateObject } from "../../base/validate.ts";
import { getAsyncContext, setAsyncContext } from "../../event_loop/async_context.ts";
import { nextTick } from "../../event_loop/ticks.ts";
import defer * as signals from "../../web/abort.ts";
import defer * as web from "../../web/streams/interop.ts";
import defer * as errors from "./errors.ts";
import type { Options } from "./side.ts";
import * as status from "./status.ts";
import type { Callback, StreamLike } from "./stream.ts";
import { Subscriptions } from "./subscriptions.ts";

export function validateStream(stream: unknown): void {
  if (status.isNodeStream(stream) || status.isWebSide(stream)) return;
  throw invalidArgType("stream", ["ReadableStream", "WritableStream", "Stream"], stream);
}

// What a stream has yet to do, as bits.
const END = 1;
const FINISH = 2;
const CLOSE = 4;

/** A stream that closes by itself after the `sides` is over only then, because closing can fail. */
function closesAfter(stream: StreamLike, sides: number): boolean {
  const state = stream._writableState ?? stream._readableState;
  return state?.autoDestroy && state.emitClose && state.closed === false && sides === sidesOf(stream, {});
}

function sidesOf(stream: StreamLike, { readable, writable }: Options): number {
  const reads = readable ?? status.hasReadableSide(stream);
  const writes = writable ?? status.hasWritableSide(stream);
  return (reads ? END : 0) | (writes ? FINISH : 0);
}

/** The sides that have passed all their data on. */
function completed(stream: StreamLike): number {
  return (status.hasEnded(stream, true) ? END : 0) | (status.hasFinished(stream, true) ? FINISH : 0);
}

/** Whether the events that would tell of the end of the `sides` all lie in the past. */
function isPast(stream: StreamLike, sides: number): boolean {
  if (stream._writableState?.errorEmitted || stream._readableState?.errorEmitted) return true;
  if (sides === (END | FINISH)) return status.hasEnded(stream) && status.hasFinished(stream);
  if (sides === FINISH && status.isFlushing(stream)) return false;
  const shut = (status.isReadable(stream) === false ? END : 0) | (status.isWritable(stream) === false ? FINISH : 0);
  // With no side in question, either will do.
  return ((shut | completed(stream)) & (sides || END | FINISH)) !== 0;
}

/** The error, if any, of a stream that has stopped while it `owed` something. */
function verdict(stream: StreamLike, owed: number): unknown {
  const error = status.errorOf(stream);
  if (error && error !== true) return error;
  // Of a source that cannot be paused, "close" is as good as "end".
  const binding = status.hasReadableSide(stream) && typeof stream.pause === "function" ? END | FINISH : FINISH;
  return error || owed & binding & ~completed(stream) ? errors.prematureClose() : undefined;
}

/**
 * Keeps account of what a Node stream owes, and settles when that is nothing or the stream stops.
 * `settle` may be called more than once, and the first call counts.
 */
function watch(stream: StreamLike, options: Options, listeners: Subscriptions, settle: Callback): void {
  const sides = sidesOf(stream, options);
  const closes = closesAfter(stream, sides);
  let owed = (sides & ~completed(stream)) | (closes ? CLOSE : 0);

  const pay = (debt: number) => {
    // A package that sets `destroyed` by hand may never emit "close".
    owed &= ~(stream.destroyed ? debt | CLOSE : debt);
    if (owed === 0) settle();
  };
  const stop = () => {
    const error = verdict(stream, owed);
    if (error) settle(error);
    else settle();
  };

  if (sides & FINISH && !stream._writableState) {
    // The oldest streams have no "finish".
    for (const name of ["end", "close"]) listeners.on(stream, name, () => void (stream.writable || pay(FINISH)));
  }
  listeners.on(stream, "end", () => pay(END));
  listeners.on(stream, "finish", () => pay(FINISH));
  listeners.on(stream, "close", stop);
  if (!closes && typeof stream.aborted === "boolean") listeners.on(stream, "aborted", stop);
  const closed = status.isClosed(stream);
  if (options.error !== false) listeners.on(stream, "error", closed ? () => {} : settle);
  if (closed || (!closes && isPast(stream, sides))) nextTick(stop);
}

/** Returns a function that removes the listeners, which otherwise stay to absorb late errors. */
export function finished(stream: StreamLike, options?: Options | Callback | null, callback?: Callback): () => void {
  if (callback === undefined) [options, callback] = [undefined, options as Callback];
  options ??= {};
  validateObject(options, "options");
  validateFunction(callback, "callback");
  const { signal } = options as Options;
  validateAbortSignal(signal, "options.signal");
  validateStream(stream);

  const listeners = new Subscriptions();
  const context = getAsyncContext();
  let waiting: Callback | undefined = callback;
  let abortListener: Disposable | undefined;

  const stopWaiting = () => {
    waiting = undefined;
    abortListener?.[Symbol.dispose]();
  };
  const settle = (...outcome: [error?: unknown]) => {
    const report = waiting;
    if (report === undefined) return;
    stopWaiting();
    const outer = getAsyncContext();
    setAsyncContext(context);
    try {
      report.apply(stream, outcome);
    } finally {
      setAsyncContext(outer);
    }
  };

  if (status.isNodeStream(stream)) {
    watch(stream, options, listeners, settle);
  } else {
    web.closedPromise(stream).then(
      () => nextTick(settle),
      (error: unknown) => nextTick(settle, error),
    );
  }

  if (signal) {
    const abort = () => {
      if (waiting === undefined) return;
      listeners.cancel();
      settle(abortedBy(signal));
    };
    if (signal.aborted) nextTick(abort);
    else abortListener = signals.addAbortListener(signal, abort);
  }

  return () => {
    stopWaiting();
    listeners.cancel();
  };
}
