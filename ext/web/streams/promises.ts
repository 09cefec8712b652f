// Promises as the standard uses them: unaffected by what the program does to `Promise`.

import { isObject } from "../../base/validate.ts";

const Native = Promise;
const then = Function.prototype.call.bind(Native.prototype.then);

export const resolved = Native.resolve.bind(Native) as typeof Promise.resolve;
export const rejected = Native.reject.bind(Native) as (reason: unknown) => Promise<never>;
export const deferred = Native.withResolvers.bind(Native) as <T = void>() => PromiseWithResolvers<T>;

/** Shared, so never to be handed to the program. */
export const DONE = resolved();

export function noop(): void {}

export function upon<T, R>(
  promise: Promise<T>,
  fulfilled?: (value: T) => R | Promise<R>,
  failed?: (reason: unknown) => R | Promise<R>,
): Promise<R> {
  return then(promise, fulfilled, failed);
}

/** Runs `step` in a microtask. */
export function soon(step: () => void): void {
  then(DONE, step);
}

/** Fulfils once both have, or rejects as the first that does. */
export function both(first: Promise<unknown>, second: Promise<unknown>): Promise<void> {
  const { promise, resolve, reject } = deferred();
  upon(first, () => void upon(second, () => resolve(), noop), reject);
  upon(second, undefined, reject);
  return promise;
}

/** The outcome of one of a source's, sink's or transformer's algorithms, if it has that one. */
export function attempt<A, B>(algorithm: ((a: A, b: B) => unknown) | undefined, a?: A, b?: B): Promise<unknown> {
  try {
    const result = algorithm?.(a as A, b as B);
    return isObject(result) ? resolved(result) : DONE;
  } catch (error) {
    return rejected(error);
  }
}

/** A new promise that follows `value`. Unlike `resolved`, it takes the microtasks that Web IDL's does. */
export function adopt(value: unknown): Promise<unknown> {
  return isObject(value) ? new Native((resolve) => resolve(value)) : DONE;
}

/** A promise that exists only once it is asked for, and whose rejection is never reported as unhandled. */
export class Latch {
  #state: "pending" | "fulfilled" | "rejected" = "pending";
  #reason: (() => unknown) | undefined;
  #deferred: PromiseWithResolvers<void> | undefined;

  get promise(): Promise<void> {
    if (this.#deferred === undefined) {
      this.#deferred = deferred();
      this.#publish();
    }
    return this.#deferred.promise;
  }

  /** Makes it pending again, as a new promise. */
  reset(): void {
    this.#state = "pending";
    this.#deferred = undefined;
  }

  resolve(): void {
    if (this.#state !== "pending") return;
    this.#state = "fulfilled";
    this.#publish();
  }

  /** If it has settled already, a new promise takes its place. */
  reject(reason: unknown): void {
    this.rejectLazily(() => reason);
  }

  /** Spares the cost of an error that nobody looks at. */
  rejectLazily(reason: () => unknown): void {
    if (this.#state !== "pending") this.reset();
    this.#state = "rejected";
    this.#reason = reason;
    this.#publish();
  }

  #publish(): void {
    if (this.#deferred === undefined || this.#state === "pending") return;
    if (this.#state === "fulfilled") return this.#deferred.resolve();
    then(this.#deferred.promise, undefined, noop);
    this.#deferred.reject(this.#reason!());
  }
}

/** Calls `operation`, and returns what it throws as a rejection. */
export function rejecting<T>(operation: () => Promise<T>): Promise<T> {
  try {
    return operation();
  } catch (error) {
    return rejected(error);
  }
}
