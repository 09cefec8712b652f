// `pool.map` and `pool.stream`.

import { checkOptions, type CheckedOptions } from "../wait_options.ts";
import type { Client } from "./client.ts";
import { job } from "./recipes.ts";
import defer * as sync from "../sync.ts";

/** How many items for each worker `map` takes ahead of its consumer. */
const AHEAD = 4;
/** How many items a stream's generator may be ahead of its consumer. */
const STREAM_BUFFER = 8;

const ignore = (): void => {};

export async function* map(client: Client, items: any, fn: number, options: CheckedOptions): AsyncGenerator<unknown> {
  const movable = new Set(options.transfer);
  const input = items[Symbol.asyncIterator]?.() ?? items[Symbol.iterator]();
  const results: Promise<unknown>[] = [];
  let ended = false;

  function submit(item: any): Promise<unknown> {
    if (options.signal?.aborted) throw options.signal.reason;
    // Each listed object goes with the item that it is, or is the buffer of.
    const transfer = [ArrayBuffer.isView(item) ? item.buffer : item].filter((part) => movable.delete(part));
    return client.submit(fn, [item], { ...options, transfer });
  }

  /** A failure takes its place in the order, after the results before it. */
  async function pull(): Promise<void> {
    try {
      const { done, value } = await input.next();
      ended = done;
      if (!done) results.push(submit(await value));
    } catch (error) {
      failed = true;
      results.push(Promise.reject(error));
    }
    results.at(-1)?.catch(ignore);
    pulling = undefined;
  }

  let failed = false;
  let pulling: Promise<void> | undefined;
  try {
    for (;;) {
      if (!ended && !failed && results.length < client.settings.size * AHEAD) pulling ??= pull();
      if (pulling === undefined && results.length === 0) return;
      // A slow input must not hold back a result that is ready.
      const isReady = pulling === undefined || (await Promise.race([pulling, ...results.slice(0, 1).map(settled)]));
      if (isReady) yield await results.shift();
    }
  } finally {
    failed = true;
    // An input that is in the middle of `next` may never answer.
    const closing = ended ? undefined : Promise.resolve(input.return?.());
    if (pulling === undefined) await closing;
    else closing?.catch(ignore);
  }
}

const settled = (result: Promise<unknown>): Promise<boolean> =>
  result.then(
    () => true,
    () => true,
  );

export async function* stream(
  client: Client,
  fn: number,
  args: unknown[],
  options: CheckedOptions,
): AsyncGenerator<unknown> {
  checkOptions({ signal: options.signal });
  const channel = new sync.default.Channel(STREAM_BUFFER);
  const done = client.submit(job("stream"), [fn, args, channel], options).finally(() => channel.close());
  done.catch(ignore);
  try {
    for await (const item of channel) {
      if (options.signal?.aborted) break;
      yield item;
    }
  } finally {
    channel.close();
    // For the generator's own `finally`, and for its error.
    await done;
  }
  checkOptions({ signal: options.signal });
}
