import type { Listener } from "../events/emitter.ts";
import type { StreamLike } from "./stream.ts";

/** Listeners, on any emitters, that are removed together. */
export class Subscriptions {
  #added: [emitter: StreamLike, name: string, listener: Listener][] = [];

  on(emitter: StreamLike, name: string, listener: Listener): void {
    this.#added.push([emitter, name, listener]);
    emitter.on(name, listener);
  }

  once(emitter: StreamLike, name: string, listener: Listener): void {
    this.#added.push([emitter, name, listener]);
    emitter.once(name, listener);
  }

  /** Listens ahead of all others, also on an emitter too old to have `prependListener`. */
  first(emitter: StreamLike, name: string, listener: Listener): void {
    this.#added.push([emitter, name, listener]);
    if (typeof emitter.prependListener === "function") return emitter.prependListener(name, listener);
    const others = emitter._events?.[name];
    if (others) emitter._events[name] = [listener, others].flat();
    else emitter.on(name, listener);
  }

  cancel(): void {
    const added = this.#added;
    this.#added = [];
    for (const [emitter, name, listener] of added) emitter.removeListener(name, listener);
  }
}
