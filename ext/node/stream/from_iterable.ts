// `Readable.from`.

import { invalidArgType } from "../../base/errors.ts";
import { nextTick } from "../../event_loop/ticks.ts";
import defer * as buffers from "../buffer/buffer.ts";
import defer * as errors from "./errors.ts";
import type { Options } from "./side.ts";
import { isAsyncIterable, isIterable, isThenable } from "./status.ts";
import type { Callback, StreamLike } from "./stream.ts";

type Source = Iterator<unknown> | AsyncIterator<unknown>;

/** Stops `iterator`, and waits for it to clean up. It gets to see an error first, and may survive that. */
async function close(iterator: Source, error: unknown): Promise<void> {
  const stops = [() => iterator.return?.()];
  if (error) stops.unshift(() => iterator.throw?.(error));
  for (const stop of stops) {
    const step = await stop();
    await step?.value;
    if (step?.done) return;
  }
}

/** Returns whether there is room for more. */
function deliver(stream: StreamLike, done: boolean, value: unknown): boolean {
  if (!done && value === null) throw errors.nullValue();
  return stream.push(done ? null : value);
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

  /** Pushes until the buffer is full, with no promise for as long as the iterator gives none. */
  function pull(stream: StreamLike): void {
    pulling = true;
    while (pulling && !stream.destroyed) {
      const step = iterator.next();
      if (isAsync || isThenable(step.value)) {
        return void pullLater(stream, step).catch((error) => stream.destroy(error));
      }
      pulling = deliver(stream, step.done, step.value);
    }
  }

  async function pullLater(stream: StreamLike, step: any): Promise<void> {
    for (; ; step = iterator.next()) {
      const { done, value } = isAsync ? await step : step;
      pulling = deliver(stream, done, isThenable(value) ? await value : value);
      if (!pulling || stream.destroyed) return;
    }
  }

  return new Class({
    objectMode: true,
    highWaterMark: 1,
    ...options,
    read(this: StreamLike) {
      try {
        if (!pulling) pull(this);
      } catch (error) {
        this.destroy(error);
      }
    },
    destroy(this: StreamLike, error: unknown, callback: Callback) {
      const finish = (own?: unknown) => {
        const reason = own || error;
        close(iterator, reason).then(
          () => nextTick(callback, reason),
          (failure) => nextTick(callback, failure || reason),
        );
      };
      if (typeof options?.destroy === "function") options.destroy.call(this, error, finish);
      else finish();
    },
  });
}
