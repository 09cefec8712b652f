// `Readable.from`.

import { invalidArgType } from "../../base/errors.ts";
import { nextTick } from "../../event_loop/ticks.ts";
import defer * as buffers from "../buffer/buffer.ts";
import defer * as errors from "./errors.ts";
import type { Options } from "./side.ts";
import { isAsyncIterable, isIterable } from "./status.ts";
import type { Callback, StreamLike } from "./stream.ts";

type Source = Iterator<unknown> | AsyncIterator<unknown>;

/** Tells `iterator` that no more is wanted, and why, and waits for it to clean up. */
async function close(iterator: Source, error: unknown): Promise<void> {
  if (error && iterator.throw) {
    const { done, value } = await iterator.throw(error);
    await value;
    if (done) return;
  }
  await (await iterator.return?.())?.value;
}

/** A stream of `Class`, which is `Readable` or `Duplex`, that reads from `iterable`. */
export function from<T>(Class: new (options: Options) => T, iterable: any, options?: Options): T {
  if (typeof iterable === "string" || (ArrayBuffer.isView(iterable) && iterable instanceof buffers.Buffer)) {
    return new Class({
      objectMode: true,
      ...options,
      read(this: StreamLike) {
        this.push(iterable);
        this.push(null);
      },
    });
  }
  if (!isIterable(iterable)) throw invalidArgType("iterable", "Iterable", iterable);
  const isAsync = isAsyncIterable(iterable);
  const iterator = isAsync ? iterable[Symbol.asyncIterator]() : iterable[Symbol.iterator]();
  let pulling = false;

  /** Pushes until the buffer is full. It suspends only for what is asynchronous. */
  async function pull(stream: StreamLike): Promise<void> {
    pulling = true;
    try {
      for (let more = true; more && !stream.destroyed; ) {
        let { done, value } = isAsync ? await iterator.next() : iterator.next();
        if (done) return void stream.push(null);
        if (typeof value?.then === "function") value = await value;
        if (value === null) throw errors.nullValue();
        more = stream.push(value);
      }
      pulling = false;
    } catch (error) {
      stream.destroy(error);
    }
  }

  return new Class({
    objectMode: true,
    highWaterMark: 1,
    ...options,
    read(this: StreamLike) {
      if (!pulling) void pull(this);
    },
    destroy(error: unknown, callback: Callback) {
      close(iterator, error).then(
        () => nextTick(callback, error),
        (failure) => nextTick(callback, failure || error),
      );
    },
  });
}
