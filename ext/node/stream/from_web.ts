// Node streams on top of Web streams.

import { AbortError, invalidArgType } from "../../base/errors.ts";
import { validateBoolean, validateObject } from "../../base/validate.ts";
import { nextTick } from "../../event_loop/ticks.ts";
import defer * as aborting from "./abort.ts";
import { validateEncoding } from "./chunks.ts";
import defer * as duplexes from "./duplex.ts";
import defer * as errors from "./errors.ts";
import defer * as readables from "./readable.ts";
import type { Options } from "./side.ts";
import { isWebReadable, isWebWritable } from "./status.ts";
import type { Callback, StreamLike } from "./stream.ts";
import defer * as writables from "./writable.ts";

/** Releases the Web stream behind one side, unless it has closed already. */
type Release = (error: unknown) => Promise<void> | undefined;

/** Calls back outside the promise, so that what the callback throws is an exception and not a rejection. */
function callBack(promise: Promise<unknown>, callback: Callback): void {
  promise.then(
    () => nextTick(callback),
    (error) => nextTick(callback, error || new AbortError()),
  );
}

function readFrom(source: ReadableStream, stream: StreamLike): Release {
  const reader = source.getReader();
  let closed = false;
  const fail = (error: unknown) => {
    closed = true;
    stream.destroy(error || new AbortError());
  };
  reader.closed.then(() => (closed = true), fail);
  stream._read = () =>
    void reader
      .read()
      .then(({ done, value }) => stream.push(done ? null : value))
      .catch(fail);
  return (error) => (closed ? undefined : reader.cancel(error));
}

function writeTo(sink: WritableStream, stream: StreamLike): Release {
  const writer = sink.getWriter();
  let closed = false;
  const onClosed = (error?: unknown) => {
    closed = true;
    if (error || !stream.writableEnded) stream.destroy(error || errors.prematureClose());
  };
  writer.closed.then(
    () => onClosed(),
    (error) => onClosed(error || new AbortError()),
  );
  const write = async (writes: { chunk: unknown }[]) => {
    await writer.ready;
    await Promise.all(writes.map(({ chunk }) => writer.write(chunk)));
  };
  stream._write = (chunk: unknown, _encoding: unknown, callback: Callback) => callBack(write([{ chunk }]), callback);
  stream._writev = (writes: { chunk: unknown }[], callback: Callback) => callBack(write(writes), callback);
  stream._final = (callback: Callback) => callBack(writer.close(), callback);
  return (error) => {
    if (closed) return undefined;
    return error ? writer.abort(error) : stream._writableState.finalCalled ? writer.closed : writer.close();
  };
}

function create(Class: StreamLike, options: Options, source?: ReadableStream, sink?: WritableStream) {
  validateObject(options, "options");
  const { highWaterMark, encoding, signal, objectMode = false, decodeStrings = true, allowHalfOpen = false } = options;
  if (encoding !== undefined) validateEncoding(encoding);
  validateBoolean(objectMode, "options.objectMode");
  validateBoolean(decodeStrings, "options.decodeStrings");
  const stream = new Class({ highWaterMark, encoding, objectMode, decodeStrings, allowHalfOpen });
  const releases = [sink && writeTo(sink, stream), source && readFrom(source, stream)];
  stream._destroy = (error: unknown, callback: Callback) => {
    callBack(Promise.all(releases.map((release) => release?.(error))), (failure) => callback(error ?? failure));
  };
  return signal ? aborting.addAbortSignal(signal, stream) : stream;
}

export function readable(source: ReadableStream, options: Options = {}): readables.Readable {
  if (!isWebReadable(source)) throw invalidArgType("readableStream", "ReadableStream", source);
  return create(readables.Readable, options, source);
}

export function writable(sink: WritableStream, options: Options = {}): writables.Writable {
  if (!isWebWritable(sink)) throw invalidArgType("writableStream", "WritableStream", sink);
  return create(writables.Writable, options, undefined, sink);
}

export function duplex(pair: StreamLike = {}, options: Options = {}): duplexes.Duplex {
  validateObject(pair, "pair");
  const { readable: source, writable: sink }: StreamLike = pair;
  if (!isWebReadable(source)) throw invalidArgType("pair.readable", "ReadableStream", source);
  if (!isWebWritable(sink)) throw invalidArgType("pair.writable", "WritableStream", sink);
  return create(duplexes.Duplex, options, source, sink);
}
