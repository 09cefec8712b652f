// The worker's half of streams, actors and parallel loops. Each is an ordinary task that takes a function's number.

import { op_now } from "ext:ops";
import { codedError, invalidArgType } from "../../base/errors.ts";
import type { Channel } from "../sync/channel.ts";
import { functionOf, type Task } from "./cook.ts";
import { currentTask } from "./current.ts";
import { Moved } from "./transfer.ts";

/** A range should take about this many milliseconds: long enough to hide its cost, short enough to balance. */
const RANGE_TIME = 0.25;

/** An actor's instance, and its last call. */
let actor: { instance: any; lastCall: Promise<unknown> } | undefined;

/** Takes `count` from the counter that a loop's tasks share, and returns where it stood. */
const claim = (next: BigInt64Array, count: number): number => Number(Atomics.add(next, 0, BigInt(count)));

/** Runs `loop`. If that fails, the other tasks of the loop find nothing left. */
async function sharing<T>(next: BigInt64Array, end: number, loop: () => Promise<T>): Promise<T> {
  try {
    return await loop();
  } catch (error) {
    claim(next, end);
    throw error;
  }
}

export const jobs: Record<string, Task> = {
  async stream(fn: number, args: unknown[], channel: Channel<unknown>) {
    const items: any = await (await functionOf(fn))(...args);
    if (!items?.[Symbol.asyncIterator] && !items?.[Symbol.iterator])
      throw invalidArgType("fn()", ["Iterable", "AsyncIterable"], items);
    for await (const item of items) {
      try {
        await (Moved.is(item) ? channel.send(item.value, { transfer: item.list }) : channel.send(item));
      } catch (error) {
        // The consumer has left. Returning runs the generator's `finally`.
        if ((error as NodeJS.ErrnoException).code === "ERR_CHANNEL_CLOSED") return;
        throw error;
      }
      if (currentTask()?.abortion()) return;
    }
  },

  async construct(type: number, args: unknown[]) {
    actor = { instance: Reflect.construct(await functionOf(type), args), lastCall: Promise.resolve() };
  },

  call(method: string, args: unknown[]) {
    if (actor === undefined) throw codedError(Error, "ERR_POOL_WORKER_DIED", "The actor's worker has died");
    const { instance, lastCall } = actor;
    const result = lastCall.then(() => {
      if (typeof instance[method] !== "function") throw invalidArgType(`actor.${method}`, "function", instance[method]);
      return instance[method](...args);
    });
    actor.lastCall = result.catch(() => {});
    return result;
  },

  forRange: (fn: number, args: unknown[], next: BigInt64Array, length: number, workers: number) =>
    sharing(next, length, async () => {
      const body = await functionOf(fn);
      // However cheap the last ranges were, no range may be a large share of the whole.
      const largest = Math.ceil(length / (workers * 128));
      for (let size = 1, start; (start = claim(next, size)) < length;) {
        const began = op_now();
        const result = body(start, Math.min(start + size, length), ...args);
        if (result !== undefined) await result;
        size = op_now() - began < RANGE_TIME ? Math.min(size * 2, largest) : Math.ceil(size / 2);
      }
    }),

  reduce: (fn: number, args: unknown[], next: BigInt64Array, length: number, ranges: number) =>
    sharing(next, ranges, async () => {
      const body = await functionOf(fn);
      const bound = (index: number) => Number((BigInt(length) * BigInt(index)) / BigInt(ranges));
      const results: [number, unknown][] = [];
      for (let index; (index = claim(next, 1)) < ranges;)
        results.push([index, await body(bound(index), bound(index + 1), ...args)]);
      return results;
    }),
};
