// `AsyncLocalStorage`. The async context is a map from each storage to its store, copied on write.

import { validateObject } from "../../base/validate.ts";
import { getAsyncContext, setAsyncContext } from "../../event_loop/async_context.ts";
import { AsyncResource } from "./resource.ts";

type Frame = Map<AsyncLocalStorage, unknown>;
type Callback<Result = any> = (...args: any[]) => Result;

const currentFrame = getAsyncContext as () => Frame | undefined;
const { apply } = Reflect;

function enter(storage: AsyncLocalStorage, store: unknown): Frame {
  const frame = new Map(currentFrame()).set(storage, store);
  setAsyncContext(frame);
  return frame;
}

class RunScope {
  #restore: (() => void) | undefined;

  constructor(storage: AsyncLocalStorage, store: unknown) {
    const outer = storage.getStore();
    this.#restore = () => enter(storage, outer);
    enter(storage, store);
  }

  dispose(): void {
    this.#restore?.();
    this.#restore = undefined;
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}

export class AsyncLocalStorage {
  #defaultValue: unknown;
  #name: string;

  constructor(options: { defaultValue?: unknown; name?: string } = {}) {
    validateObject(options, "options");
    this.#defaultValue = options.defaultValue;
    this.#name = options.name === undefined ? "" : `${options.name}`;
  }

  static bind(fn: Callback): Callback {
    return AsyncResource.bind(fn);
  }

  static snapshot(): Callback {
    return AsyncResource.bind((fn: Callback, ...args: unknown[]) => fn(...args));
  }

  get name(): string {
    return this.#name;
  }

  getStore(): unknown {
    const frame = currentFrame();
    const store = frame?.get(this);
    return store !== undefined || frame?.has(this) ? store : this.#defaultValue;
  }

  enterWith(store: unknown): void {
    enter(this, store);
  }

  run<Result>(store: unknown, fn: Callback<Result>, ...args: unknown[]): Result {
    const outerFrame = currentFrame();
    const outerStore = this.getStore();
    const frame = enter(this, store);
    try {
      return apply(fn, null, args);
    } finally {
      // What `fn` did to other storages lasts.
      if (currentFrame() === frame) setAsyncContext(outerFrame);
      else enter(this, outerStore);
    }
  }

  exit<Result>(fn: Callback<Result>, ...args: unknown[]): Result {
    return this.run(undefined, fn, ...args);
  }

  withScope(store: unknown): RunScope {
    return new RunScope(this, store);
  }

  disable(): void {
    // In place, so that the callbacks already queued in this context lose the store too.
    const frame = currentFrame();
    if (frame?.delete(this)) setAsyncContext(new Map(frame));
  }
}
