// Waiting for events: `once` gives a promise, and `on` an async iterator.

import { abortedBy, invalidArgType } from "../../base/errors.ts";
import { Queue } from "../../base/queue.ts";
import { validateAbortSignal, validateInteger, validateObject } from "../../base/validate.ts";
import defer * as abort from "../../web/abort.ts";

type Name = string | symbol;
type Listener = (...args: any[]) => void;

/** An emitter or an event target, ours or not. */
export interface Source {
  on?(name: Name, listener: Listener): unknown;
  once?(name: Name, listener: Listener): unknown;
  removeListener?(name: Name, listener: Listener): unknown;
  addEventListener?(name: Name, listener: Listener): void;
  removeEventListener?(name: Name, listener: Listener): void;
  pause?(): unknown;
  resume?(): unknown;
}

export interface OnOptions {
  signal?: AbortSignal;
  close?: Name[];
  highWaterMark?: number;
  lowWaterMark?: number;
  highWatermark?: number;
  lowWatermark?: number;
}

/** The listeners of one wait, which are removed together. */
class Subscription {
  readonly #source: Source;
  readonly #signal: AbortSignal | undefined;
  readonly #removers: (() => void)[] = [];

  constructor(source: Source, options: { signal?: AbortSignal }) {
    validateObject(options, "options");
    const { signal } = options;
    validateAbortSignal(signal, "options.signal");
    if (signal?.aborted) throw abortedBy(signal);
    this.#source = source;
    this.#signal = signal;
  }

  listen(name: Name, listener: Listener, method: "on" | "once" = "on"): void {
    const source = this.#source;
    if (typeof source?.on === "function") {
      source[method]!(name, listener);
      this.#removers.push(() => source.removeListener?.(name, listener));
    } else if (typeof source?.addEventListener === "function") {
      source.addEventListener(name, listener);
      this.#removers.push(() => source.removeEventListener!(name, listener));
    } else {
      throw invalidArgType("emitter", "EventEmitter", source);
    }
  }

  /** Has `fail` called if the signal aborts, or if an emitter reports an error in place of `awaited`. */
  onFailure(awaited: Name, fail: (error: unknown) => void): void {
    const signal = this.#signal;
    if (awaited !== "error" && typeof this.#source.on === "function") this.listen("error", fail);
    if (signal === undefined) return;
    const subscription = abort.addAbortListener(signal, () => fail(abortedBy(signal)));
    this.#removers.push(subscription[Symbol.dispose]);
  }

  cancel(): void {
    for (const remove of this.#removers.splice(0)) remove();
  }
}

export async function once(source: Source, name: Name, options: { signal?: AbortSignal }): Promise<unknown[]> {
  const subscription = new Subscription(source, options);
  return new Promise((resolve, reject) => {
    const succeed = (...args: unknown[]) => {
      subscription.cancel();
      resolve(args);
    };
    subscription.listen(name, succeed, "once");
    subscription.onFailure(name, (error) => {
      subscription.cancel();
      reject(error);
    });
  });
}

type Step = IteratorResult<unknown, undefined>;

const AsyncIteratorPrototype = Object.getPrototypeOf(Object.getPrototypeOf(async function* () {}).prototype);
const done = (): Step => ({ value: undefined, done: true });

/** Each value is the list of an event's arguments or, with `firstOnly`, the first of them. */
export function on(source: Source, name: Name, options: OnOptions, firstOnly = false): AsyncIterableIterator<any> {
  const subscription = new Subscription(source, options);
  const high = options.highWaterMark ?? options.highWatermark ?? Number.MAX_SAFE_INTEGER;
  const low = options.lowWaterMark ?? options.lowWatermark ?? 1;
  validateInteger(high, "options.highWaterMark", 1);
  validateInteger(low, "options.lowWaterMark", 1);

  // At most one of these two has anything in it.
  const unread = new Queue<unknown>();
  const readers = new Queue<PromiseWithResolvers<Step>>();
  let failure: { error: unknown } | undefined;
  let paused = false;
  let closed = false;

  function receive(value: unknown): void {
    if (readers.size > 0) return readers.shift().resolve({ value, done: false });
    unread.push(value);
    if (paused || unread.size <= high) return;
    paused = true;
    source.pause?.();
  }

  function close(): void {
    closed = true;
    paused = false;
    subscription.cancel();
    while (readers.size > 0) readers.shift().resolve(done());
  }

  function fail(error: unknown): void {
    if (readers.size > 0) readers.shift().reject(error);
    else failure = { error };
    close();
  }

  subscription.listen(name, firstOnly ? receive : (...values) => receive(values));
  subscription.onFailure(name, fail);
  for (const closing of options.close ?? []) subscription.listen(closing, close);

  return Object.assign(Object.create(AsyncIteratorPrototype), {
    next(): Promise<Step> {
      if (unread.size > 0) {
        const value = unread.shift();
        if (paused && unread.size < low) {
          paused = false;
          source.resume?.();
        }
        return Promise.resolve({ value, done: false });
      }
      if (failure !== undefined) {
        const { error } = failure;
        failure = undefined;
        return Promise.reject(error);
      }
      if (closed) return Promise.resolve(done());
      const reader = Promise.withResolvers<Step>();
      readers.push(reader);
      return reader.promise;
    },

    return(): Promise<Step> {
      close();
      return Promise.resolve(done());
    },

    throw(error: unknown): void {
      if (!(error instanceof Error)) throw invalidArgType("EventEmitter.AsyncIterator", "Error", error);
      fail(error);
    },
  });
}
