// Named channels. One that nobody holds or subscribes to is collected.

import { invalidArgType } from "../../base/errors.ts";
import { validateFunction } from "../../base/validate.ts";
import { reportLater } from "../../event_loop/ticks.ts";
import type { AsyncLocalStorage } from "../async_hooks/local_storage.ts";

export type Name = string | symbol;
export type Subscriber = (message: any, name: Name) => void;
type Transform = (message: any) => unknown;

const channels = new Map<Name, WeakRef<Channel>>();
const subscribed = new Set<Channel>();
const collected = new FinalizationRegistry<Name>((name) => {
  if (findChannel(name) === undefined) channels.delete(name);
});

export const findChannel = (name: Name): Channel | undefined => channels.get(name)?.deref();

export function channel(name: Name): Channel {
  if (typeof name !== "string" && typeof name !== "symbol") throw invalidArgType("channel", ["string", "symbol"], name);
  return findChannel(name) ?? new Channel(name);
}

export class Channel {
  name: Name;
  /** Replaced, never changed, so that `publish` needs no copy of it. */
  #subscribers: readonly Subscriber[] = [];
  #stores = new Map<AsyncLocalStorage, Transform | undefined>();
  #active = false;

  constructor(name: Name) {
    this.name = name;
    channels.set(name, new WeakRef(this));
    collected.register(this, name);
  }

  #changed(): void {
    this.#active = this.#subscribers.length > 0 || this.#stores.size > 0;
    if (this.#active) subscribed.add(this);
    else subscribed.delete(this);
  }

  get hasSubscribers(): boolean {
    return this.#active;
  }

  subscribe(subscriber: Subscriber): void {
    validateFunction(subscriber, "subscription");
    this.#subscribers = [...this.#subscribers, subscriber];
    this.#changed();
  }

  unsubscribe(subscriber: Subscriber): boolean {
    const index = this.#subscribers.indexOf(subscriber);
    if (index < 0) return false;
    this.#subscribers = this.#subscribers.toSpliced(index, 1);
    this.#changed();
    return true;
  }

  bindStore(storage: AsyncLocalStorage, transform?: Transform): void {
    this.#stores.set(storage, transform);
    this.#changed();
  }

  unbindStore(storage: AsyncLocalStorage): boolean {
    const found = this.#stores.delete(storage);
    this.#changed();
    return found;
  }

  publish(message: unknown): void {
    for (const subscriber of this.#subscribers) {
      try {
        subscriber(message, this.name);
      } catch (error) {
        reportLater(error);
      }
    }
  }

  /** Enters the bound stores and publishes `message`. Disposing of the result leaves the stores. */
  withStoreScope(message: unknown): DisposableStack {
    const scopes = new DisposableStack();
    for (const [storage, transform] of this.#stores) {
      try {
        scopes.use(storage.withScope(transform ? transform(message) : message));
      } catch (error) {
        reportLater(error);
      }
    }
    this.publish(message);
    return scopes;
  }

  runStores<Result>(message: unknown, fn: (...args: any[]) => Result, thisArg?: unknown, ...args: unknown[]): Result {
    const scope = this.#active ? this.withStoreScope(message) : undefined;
    try {
      return Reflect.apply(fn, thisArg, args);
    } finally {
      scope?.dispose();
    }
  }
}
