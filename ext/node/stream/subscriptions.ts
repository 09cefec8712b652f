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

  cancel(): void {
    const added = this.#added;
    this.#added = [];
    for (const [emitter, name, listener] of added) emitter.removeListener(name, listener);
  }
}
