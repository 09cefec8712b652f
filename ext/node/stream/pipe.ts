// `readable.pipe` and `readable.unpipe`.

import { nextTick } from "../../event_loop/ticks.ts";
import { Subscriptions } from "./subscriptions.ts";
import type { Readable } from "./readable.ts";
import type { StreamLike } from "./stream.ts";

/** The process's own output outlives whatever is piped to it. */
export const isStdio = (stream: StreamLike): boolean => stream._isStdio === true;

/** Treats an error that only the pipe heard as if the pipe had not been listening. */
function passOn(destination: StreamLike, error: unknown): void {
  if (destination.listenerCount?.("error") !== 0) return;
  const life = (destination._writableState ?? destination._readableState)?.life;
  if (life && !life.errorEmitted) life.fail(error);
  else destination.emit("error", error);
}

/** One call of `pipe`. The source flows while none of its pipes is blocked. */
export class Pipe {
  readonly destination: StreamLike;
  /** The destination had no room after the latest chunk, and has not drained. */
  blocked = false;
  readonly #source: Readable;
  readonly #listeners = new Subscriptions();
  #open = true;
  #hearsDrain = false;

  constructor(source: Readable, destination: StreamLike) {
    this.#source = source;
    this.destination = destination;
  }

  connect(endsDestination: boolean): void {
    const { destination } = this;
    const source = this.#source;
    const listeners = this.#listeners;
    const leave = () => void source.unpipe(destination);
    const onEnd = endsDestination ? () => void destination.end() : leave;
    if (source._readableState.endEmitted) nextTick(onEnd);
    else listeners.once(source, "end", onEnd);
    listeners.on(source, "data", (chunk) => this.#forward(chunk));
    listeners.once(destination, "close", leave);
    listeners.once(destination, "finish", leave);
    listeners.first(destination, "error", (error) => {
      leave();
      // A source's own `unpipe` may have done nothing.
      listeners.cancel();
      passOn(destination, error);
    });
    destination.emit("pipe", source);
    if (destination.writableNeedDrain === true) this.#block();
    else if (!source._readableState.flowing) source.resume();
  }

  disconnect(): void {
    this.#open = false;
    this.#listeners.cancel();
    // No "drain" will be heard now, and the other destinations must not wait for it.
    if (this.blocked) this.#unblock();
    this.destination.emit("unpipe", this.#source, { hasUnpiped: true });
  }

  #forward(chunk: unknown): void {
    const { destination } = this;
    this.blocked = false;
    try {
      if (destination.write(chunk) === false) this.#block();
    } catch (error) {
      if (typeof destination.destroy !== "function") throw error;
      destination.destroy(error);
    }
  }

  #block(): void {
    // The destination's `write` may have undone the pipe.
    if (!this.#open) return;
    this.blocked = true;
    if (!this.#hearsDrain) this.#listeners.on(this.destination, "drain", () => this.#unblock());
    this.#hearsDrain = true;
    this.#source.pause();
  }

  #unblock(): void {
    this.blocked = false;
    const { outlets, dataListening } = this.#source._readableState;
    if (dataListening && !outlets.some(isBlocked)) this.#source.resume();
  }
}

const isBlocked = (pipe: Pipe): boolean => pipe.blocked;

export function pipe(source: Readable, destination: StreamLike, options?: { end?: boolean }): StreamLike {
  const state = source._readableState;
  const added = new Pipe(source, destination);
  state.multiAwaitDrain ||= state.outlets.length > 0;
  state.outlets = [...state.outlets, added];
  added.connect(options?.end !== false && !isStdio(destination));
  return destination;
}

/** Undoes the oldest pipe to `destination`, or with none, every pipe. */
export function unpipe(source: Readable, destination?: StreamLike): void {
  const state = source._readableState;
  const { outlets } = state;
  const removed = destination ? outlets.filter((each) => each.destination === destination).slice(0, 1) : outlets;
  if (removed.length === 0) return;
  state.outlets = destination ? outlets.filter((each) => each !== removed[0]) : [];
  if (state.outlets.length === 0) source.pause();
  for (const each of removed) each.disconnect();
}
