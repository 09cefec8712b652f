// The iterator helpers of `Readable`. Each takes the stream as its first argument.

import { abortedBy, codedError, outOfRange } from "../../base/errors.ts";
import { validateAbortSignal, validateFunction, validateInteger, validateObject } from "../../base/validate.ts";
import { AbortController, addAbortListener } from "../../web/abort.ts";
import { addAbortSignal } from "./abort.ts";
import defer * as composition from "./compose.ts";
import { concurrentMap, type Mapper, SKIP } from "./concurrent_map.ts";
import { finished } from "./finished.ts";
import { Readable } from "./readable.ts";
import type { Options } from "./side.ts";
import { isThenable } from "./status.ts";

type Chunks = AsyncIterable<any>;

function signalOf(options: Options | undefined): AbortSignal | undefined {
  if (options === undefined || options === null) return undefined;
  validateObject(options, "options");
  const signal = options.signal ?? undefined;
  validateAbortSignal(signal, "options.signal");
  return signal;
}

function throwIfAborted(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw abortedBy(signal);
}

function countOf(value: unknown): number {
  const count = Math.trunc(Number(value)) || 0;
  if (count < 0) throw outOfRange("number", ">= 0", value);
  return count;
}

function mapped(stream: Chunks, fn: Mapper, options?: Options): AsyncGenerator<any> {
  validateFunction(fn, "fn");
  const signal = signalOf(options);
  const concurrency = Math.floor(options?.concurrency ?? 1);
  validateInteger(concurrency, "options.concurrency", 1);
  const highWaterMark = Math.floor(options?.highWaterMark ?? concurrency - 1);
  validateInteger(highWaterMark, "options.highWaterMark", 0);
  return concurrentMap(stream, fn, { concurrency, capacity: concurrency + highWaterMark, signal });
}

/** The chunks for which the truth of `fn` is `wanted`. */
function selected(stream: Chunks, fn: Mapper, options: Options | undefined, wanted: boolean): AsyncGenerator<any> {
  validateFunction(fn, "fn");
  const select: Mapper = (chunk, context) => {
    const choose = (verdict: unknown) => (Boolean(verdict) === wanted ? chunk : SKIP);
    const verdict = fn(chunk, context);
    return isThenable(verdict) ? Promise.resolve(verdict).then(choose) : choose(verdict);
  };
  return mapped(stream, select, options);
}

async function firstOf(chunks: Chunks): Promise<{ chunk: unknown } | undefined> {
  for await (const chunk of chunks) return { chunk };
  return undefined;
}

async function* flattened(groups: Chunks) {
  for await (const group of groups) yield* group;
}

async function* slice(stream: Chunks, start: number, end: number, signal: AbortSignal | undefined) {
  throwIfAborted(signal);
  let index = 0;
  for await (const chunk of stream) {
    throwIfAborted(signal);
    if (index >= start && index < end) yield chunk;
    // Without waiting for a chunk that is not wanted.
    if (++index >= end) return;
  }
}

async function reduce(stream: Readable, ...args: [reducer: unknown, initial?: unknown, options?: Options]) {
  const [reducer, initial, options] = args;
  validateFunction(reducer, "reducer");
  const signal = signalOf(options);
  if (signal?.aborted) {
    const error = abortedBy(signal);
    await new Promise((resolve) => finished(stream.destroy(error), resolve));
    throw error;
  }
  const controller = new AbortController();
  const abortListener = signal && addAbortListener(signal, () => controller.abort(signal.reason));
  let started = args.length > 1;
  let result = initial;
  try {
    for await (const chunk of stream) {
      throwIfAborted(signal);
      result = started ? await reducer(result, chunk, { signal: controller.signal }) : chunk;
      started = true;
    }
  } finally {
    abortListener?.[Symbol.dispose]();
    controller.abort();
  }
  if (!started) throw codedError(TypeError, "ERR_MISSING_ARGS", "Reduce of an empty stream requires an initial value");
  return result;
}

export const byName = {
  map: (stream: Chunks, fn: Mapper, options?: Options) => Readable.from(mapped(stream, fn, options)),
  filter: (stream: Chunks, fn: Mapper, options?: Options) => Readable.from(selected(stream, fn, options, true)),
  flatMap: (stream: Chunks, fn: Mapper, options?: Options) => Readable.from(flattened(mapped(stream, fn, options))),

  drop: (stream: Chunks, count: unknown, options?: Options) =>
    Readable.from(slice(stream, countOf(count), Infinity, signalOf(options))),
  take: (stream: Chunks, count: unknown, options?: Options) =>
    Readable.from(slice(stream, 0, countOf(count), signalOf(options))),

  some: async (stream: Chunks, fn: Mapper, options?: Options) =>
    (await firstOf(selected(stream, fn, options, true))) !== undefined,
  every: async (stream: Chunks, fn: Mapper, options?: Options) =>
    (await firstOf(selected(stream, fn, options, false))) === undefined,
  find: async (stream: Chunks, fn: Mapper, options?: Options) =>
    (await firstOf(selected(stream, fn, options, true)))?.chunk,

  async forEach(stream: Chunks, fn: Mapper, options?: Options) {
    validateFunction(fn, "fn");
    const visit: Mapper = (chunk, context) => {
      const result = fn(chunk, context);
      return isThenable(result) ? Promise.resolve(result).then(() => SKIP) : SKIP;
    };
    await firstOf(mapped(stream, visit, options));
  },

  async toArray(stream: Chunks, options?: Options) {
    const signal = signalOf(options);
    const chunks = [];
    for await (const chunk of stream) {
      throwIfAborted(signal);
      chunks.push(chunk);
    }
    return chunks;
  },

  reduce,
};

/** `readable.compose`. */
export function compose(stream: Readable, next: unknown, options?: Options) {
  const signal = signalOf(options);
  const composed = composition.compose(stream, next);
  return signal ? addAbortSignal(signal, composed) : composed;
}
