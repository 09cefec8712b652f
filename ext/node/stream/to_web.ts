// Web streams on top of Node streams.

import { op_is_any_array_buffer } from "ext:ops";
import { AbortError, invalidArgType } from "../../base/errors.ts";
import { validateObject, validateOneOf } from "../../base/validate.ts";
import * as web from "../../web/streams.ts";
import { destroy } from "./abort.ts";
import { finished } from "./finished.ts";
import type { Options } from "./side.ts";
import { hasReadableSide, hasWritableSide, isDestroyed, isReadable, isWritable } from "./status.ts";
import type { Callback, StreamLike } from "./stream.ts";

/** Calls back when one side of `stream` is over. The Web has no premature close: that is an abort. */
function watch(stream: StreamLike, sides: Options, callback: Callback): void {
  finished(stream, sides, (error) => {
    callback(error?.code === "ERR_STREAM_PREMATURE_CLOSE" ? new AbortError(undefined, { cause: error }) : error);
  });
}

/** Counts as the stream does: objects, or else bytes or characters. */
function strategyOf(objectMode: boolean, highWaterMark: number) {
  if (objectMode) return { highWaterMark };
  return { highWaterMark, size: (chunk: any) => chunk?.byteLength ?? chunk?.length ?? 1 };
}

export function readable(stream: StreamLike, options: Options = {}): ReadableStream {
  if (typeof stream?._readableState !== "object") throw invalidArgType("streamReadable", "stream.Readable", stream);
  validateObject(options, "options");
  const { type } = options;
  validateOneOf(type, "options.type", ["bytes", undefined]);
  const { readableObjectMode: objectMode, readableHighWaterMark: highWaterMark } = stream;
  const strategy = options.strategy ?? (type ? { highWaterMark } : strategyOf(objectMode, highWaterMark));
  let cancelled = false;

  const start = (controller: any) => {
    if (!hasReadableSide(stream) || (!isReadable(stream) && !stream.errored)) return controller.close();
    stream.pause();
    watch(stream, { writable: false }, (error) => {
      if (cancelled) return;
      if (error) return controller.error(error);
      controller.close();
      controller.byobRequest?.respond(0);
    });
    stream.on("data", (chunk: any) => {
      if (cancelled) return;
      // A copy, as a Buffer may share its memory with others, and a byte stream takes that over.
      controller.enqueue(!objectMode && chunk instanceof Uint8Array ? new Uint8Array(chunk) : chunk);
      if (controller.desiredSize <= 0) stream.pause();
    });
  };
  const cancel = (reason: unknown) => {
    cancelled = true;
    destroy(stream, reason);
  };
  const source = { type, start, cancel, pull: () => void stream.resume() };
  return new web.ReadableStream(source, strategy) as unknown as ReadableStream;
}

export function writable(stream: StreamLike): WritableStream {
  if (typeof stream?.write !== "function" || typeof stream.on !== "function") {
    throw invalidArgType("streamWritable", "stream.Writable", stream);
  }
  if (!hasWritableSide(stream) || isDestroyed(stream) || !isWritable(stream)) {
    const closed = new web.WritableStream();
    void closed.close();
    return closed as unknown as WritableStream;
  }
  const objectMode = Boolean(stream.writableObjectMode);
  /** The write or the close that waits for the stream. */
  let waiting: PromiseWithResolvers<void> | undefined;
  let closing = false;
  const wait = () => (waiting = Promise.withResolvers()).promise;

  const sink = {
    start(controller: any) {
      stream.on("drain", () => waiting?.resolve());
      watch(stream, { readable: false }, (error) => {
        if (closing && !error) return waiting!.resolve();
        // An end that the writer did not ask for is a failure too.
        error ||= new AbortError();
        waiting?.reject(error);
        controller.error(error);
      });
    },
    write(chunk: unknown) {
      if (!objectMode && op_is_any_array_buffer(chunk)) chunk = new Uint8Array(chunk);
      return stream.write(chunk) || !stream.writableNeedDrain ? undefined : wait();
    },
    close() {
      closing = true;
      if (!stream.writableEnded) stream.end();
      return wait();
    },
    abort: (reason: unknown) => destroy(stream, reason),
  };
  const strategy = strategyOf(objectMode, stream.writableHighWaterMark);
  return new web.WritableStream(sink, strategy) as unknown as WritableStream;
}

export function pair(stream: StreamLike, options: Options = {}) {
  if (typeof stream?._readableState !== "object" || typeof stream._writableState !== "object") {
    throw invalidArgType("duplex", "stream.Duplex", stream);
  }
  validateObject(options, "options");
  return { readable: readable(stream, { type: options.readableType ?? options.type }), writable: writable(stream) };
}
