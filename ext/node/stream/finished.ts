// `stream.finished`: one callback for however a stream comes to its end.

import { invalidArgType } from "../../base/errors.ts";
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

/** Listens to a Node stream. `settle` may be called more than once, and the first call counts. */
function watch(stream: StreamLike, options: Options, listeners: Subscriptions, settle: Callback): void {
  const [canRead, canWrite] = [status.hasReadableSide(stream), status.hasWritableSide(stream)];
  const reads: boolean = options.readable ?? canRead;
  const writes: boolean = options.writable ?? canWrite;
  const state = stream._writableState ?? stream._readableState;
  // If the stream closes by itself after the sides in question, it is over only then: closing can fail.
  const selfClosing = state?.autoDestroy && state.emitClose && state.closed === false;
  let closes = selfClosing && reads === canRead && writes === canWrite;
  let ended = status.hasEnded(stream, true);
  let finished = status.hasFinished(stream, true);

  const onSide = (otherIsAwaited: boolean, otherIsDone: boolean, otherIsOpen: boolean) => {
    // A package that sets `destroyed` by hand may never emit "close".
    if (stream.destroyed) closes = false;
    if (closes && (otherIsAwaited || !otherIsOpen)) return;
    if (!otherIsAwaited || otherIsDone) settle();
  };
  const onEnd = () => {
    ended = true;
    onSide(writes, finished, stream.writable);
  };
  const onFinish = () => {
    finished = true;
    onSide(reads, ended, stream.readable);
  };
  const onClose = () => {
    const error = status.errorOf(stream);
    if (error) return settle(error === true ? errors.prematureClose() : error);
    const unread = reads && canRead && typeof stream.pause === "function" && !ended && !status.hasEnded(stream, true);
    const unwritten = writes && !finished && !status.hasFinished(stream, true);
    if (unread || unwritten) settle(errors.prematureClose());
    else settle();
  };

  if (writes && !stream._writableState) {
    // The oldest streams have no "finish".
    const onQuiet = () => void (stream.writable || onFinish());
    listeners.on(stream, "end", onQuiet);
    listeners.on(stream, "close", onQuiet);
  }
  if (!closes && typeof stream.aborted === "boolean") listeners.on(stream, "aborted", onClose);
  listeners.on(stream, "end", onEnd);
  listeners.on(stream, "finish", onFinish);
  const closed = status.isClosed(stream);
  if (options.error !== false) listeners.on(stream, "error", closed ? () => {} : settle);
  listeners.on(stream, "close", onClose);

  // The events may all lie in the past.
  const readsOver = !reads || ended || status.isReadable(stream) === false;
  const writesOver = !writes || (!status.isFlushing(stream) && (finished || status.isWritable(stream) === false));
  const failed = stream._writableState?.errorEmitted || stream._readableState?.errorEmitted;
  const over = reads && writes ? status.hasEnded(stream) && status.hasFinished(stream) : readsOver && writesOver;
  if (closed || (!closes && (failed || over))) nextTick(onClose);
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
      settle(errors.aborted(signal));
    };
    if (signal.aborted) nextTick(abort);
    else abortListener = signals.addAbortListener(signal, abort);
  }

  return () => {
    stopWaiting();
    listeners.cancel();
  };
}
