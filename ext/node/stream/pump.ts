// Writes what an iterable yields to a stream, no faster than the stream takes it.

import defer * as errors from "./errors.ts";
import { finished } from "./finished.ts";
import type { Callback, StreamLike } from "./stream.ts";
import { Wakeup } from "./wakeup.ts";

export async function toNode(chunks: AsyncIterable<unknown>, target: StreamLike, end: boolean, done: Callback) {
  const wakeup = new Wakeup();
  let outcome: { error: unknown } | undefined;
  const unwatch = finished(target, { readable: false }, (error) => {
    outcome = { error };
    wakeup.wake();
  });
  const drained = async () => {
    if (!outcome) await wakeup.wait();
    if (outcome) throw outcome.error ?? errors.prematureClose();
  };

  let failure: unknown;
  target.on("drain", wakeup.wake);
  try {
    if (target.writableNeedDrain) await drained();
    for await (const chunk of chunks) if (!target.write(chunk)) await drained();
    if (end) {
      target.end();
      while (!outcome) await wakeup.wait();
    }
    failure = outcome?.error;
  } catch (error) {
    failure = error || errors.prematureClose();
  }
  target.removeListener("drain", wakeup.wake);
  unwatch();
  done(failure);
}

/** Returns a function that stops it with an error. */
export function toWeb(chunks: AsyncIterable<unknown>, target: WritableStream, end: boolean, done: Callback): Callback {
  const writer = target.getWriter();
  // A failure elsewhere settles this at once. As in Node, the target's own shows at the next chunk or the end.
  const { promise: stopped, resolve, reject } = Promise.withResolvers<void>();

  const pump = async () => {
    let written: Promise<unknown> | undefined;
    for await (const chunk of chunks) {
      if (written) await writer.ready;
      written = writer.write(chunk);
      written.catch(() => {});
    }
    await written;
    // Closing a stream that has failed says only that it cannot be closed; `closed` has the cause.
    if (end) await writer.close().catch(() => writer.closed);
  };
  pump().then(resolve, reject);

  stopped.then(
    () => {
      if (!end) writer.releaseLock();
      done();
    },
    (error) => {
      writer.abort(error).catch(() => {});
      done(error || errors.prematureClose());
    },
  );
  return reject;
}
