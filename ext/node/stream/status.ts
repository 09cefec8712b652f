// What can be told about a stream from outside. It may be one of ours, a Web stream, or a package's
// own, so these go by shape. They return null where the stream gives no answer.

import defer * as web from "../../web/streams/interop.ts";
import type { StreamLike } from "./stream.ts";

const has = (value: StreamLike, method: string | symbol): boolean => typeof value?.[method] === "function";

export const isThenable = (value: any): boolean => typeof value?.then === "function";
export const isAsyncIterable = (value: unknown): boolean => has(value, Symbol.asyncIterator);
export const isIterable = (value: unknown): boolean => isAsyncIterable(value) || has(value, Symbol.iterator);

export function isNodeStream(value: StreamLike): boolean {
  if (value?._readableState || value?._writableState) return true;
  return has(value, "on") && (has(value, "write") || has(value, "pipe"));
}

export function hasReadableSide(stream: StreamLike): boolean {
  if (!has(stream, "pipe") || !has(stream, "on")) return false;
  // A `Writable` has `pipe` too, and it fails.
  return !stream._writableState || (Boolean(stream._readableState) && stream._readableState.readable !== false);
}

export function hasWritableSide(stream: StreamLike): boolean {
  if (!has(stream, "write") || !has(stream, "on")) return false;
  return !stream._readableState || stream._writableState?.writable !== false;
}

export const isServerRequest = (stream: StreamLike): boolean => has(stream, "_dump") && stream.req === undefined;

/** Whether writes have yet to complete. An HTTP message has no `_writableState`. */
export function isFlushing(stream: StreamLike): boolean {
  const state = stream._writableState;
  if (state) return state.pendingcb > 0 || state.finishing === true;
  return stream.writableEnded === true && stream.writableFinished === false;
}

// The shape comes first, so that only a program with Web streams loads them.
export const isWebReadable = (value: unknown): boolean => has(value, "getReader") && web.isReadableStream(value);
export const isWebWritable = (value: unknown): boolean => has(value, "getWriter") && web.isWritableStream(value);
export const isWebSide = (value: unknown): boolean => isWebReadable(value) || isWebWritable(value);

/** A `TransformStream`, or a pair like it, such as a `TextDecoderStream`. */
export function isWebPair(value: StreamLike): boolean {
  return isWebReadable(value?.readable) && isWebWritable(value.writable);
}

export function isDestroyed(stream: StreamLike): boolean | null {
  if (!isNodeStream(stream)) return null;
  return Boolean(stream.destroyed || stream._writableState?.destroyed || stream._readableState?.destroyed);
}

export function isClosed(stream: StreamLike): boolean {
  return (stream.closed ?? (stream._writableState?.closed || stream._readableState?.closed)) === true;
}

/** Old packages keep only `true` here. */
export function errorOf(stream: StreamLike): unknown {
  return stream._writableState?.errored || stream._readableState?.errored;
}

/** Whether "end" has been emitted. With `orDue`, whether nothing else is left to do. */
export function hasEnded(stream: StreamLike, orDue = false): boolean {
  const state = stream._readableState;
  if (!state || state.errored) return false;
  return state.endEmitted === true || (orDue && state.ended === true && state.length === 0);
}

/** Whether "finish" has been emitted. With `orDue`, whether all has been written. */
export function hasFinished(stream: StreamLike, orDue = false): boolean {
  if (stream.writableFinished === true) return true;
  const state = stream._writableState;
  if (!state || state.errored) return false;
  return state.finished === true || (orDue && state.ended === true && state.length === 0);
}

export function isReadable(stream: StreamLike): boolean | null {
  if (isWebReadable(stream)) return web.streamState(stream) === "readable";
  if (typeof stream?.readable !== "boolean") return null;
  return stream.readable && !isDestroyed(stream) && hasReadableSide(stream) && !hasEnded(stream);
}

export function isWritable(stream: StreamLike): boolean | null {
  if (isWebWritable(stream)) return web.streamState(stream) === "writable";
  if (typeof stream?.writable !== "boolean") return null;
  const ended = stream.writableEnded ?? stream._writableState?.ended;
  return stream.writable && !isDestroyed(stream) && hasWritableSide(stream) && !ended;
}

export function isErrored(stream: StreamLike): boolean {
  if (isWebSide(stream)) return web.streamState(stream) === "errored";
  return Boolean(stream && (stream._readableState?.errorEmitted ?? stream._writableState?.errorEmitted));
}

export function isDisturbed(stream: StreamLike): boolean {
  if (isWebReadable(stream)) return web.isDisturbed(stream);
  return Boolean(stream?.readableDidRead || stream?.readableAborted);
}
