// Ending a stream of any kind early.

import { abortedBy, AbortError, invalidArgType } from "../../base/errors.ts";
import { nextTick } from "../../event_loop/ticks.ts";
import defer * as signals from "../../web/abort.ts";
import defer * as web from "../../web/streams/interop.ts";
import { finished, validateStream } from "./finished.ts";
import { isDestroyed, isNodeStream, isReadable, isServerRequest, isWritable } from "./status.ts";
import type { StreamLike } from "./stream.ts";

/** With no error, a stream that is still in use gets an `AbortError`. */
export function destroy(stream: StreamLike, error?: unknown): void {
  if (!stream || isDestroyed(stream)) return;
  if (!error && (isReadable(stream) || isWritable(stream))) error = new AbortError();
  // The response may yet be sent, so the connection must outlive the request.
  if (isServerRequest(stream)) stream.socket = null;
  if (typeof stream.destroy === "function") return void stream.destroy(error);
  if (typeof stream.close === "function") return void stream.close();
  nextTick(() => {
    if (error) stream.emit("error", error);
    nextTick(() => stream.emit("close"));
  });
}

export function addAbortSignal<T>(signal: AbortSignal, stream: T): T {
  if (typeof signal !== "object" || signal === null || !("aborted" in signal)) {
    throw invalidArgType("signal", "AbortSignal", signal);
  }
  validateStream(stream);
  const target: StreamLike = stream;
  const abort = () => {
    if (isNodeStream(target)) target.destroy(abortedBy(signal));
    else web.errorStream(target, abortedBy(signal));
  };
  if (signal.aborted) abort();
  else finished(stream, signals.addAbortListener(signal, abort)[Symbol.dispose]);
  return stream;
}
