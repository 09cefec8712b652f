// `readable.pipe` and `readable.unpipe`.

import { nextTick } from "../../event_loop/ticks.ts";
import type { Listener } from "../events/emitter.ts";
import { Subscriptions } from "./subscriptions.ts";
import type { Readable } from "./readable.ts";
import type { StreamLike } from "./stream.ts";

/** Comes with "unpipe". A source can be piped to one destination twice, and one event undoes one pipe. */
interface Unpiping {
  hasUnpiped: boolean;
}

/** The process's own output outlives whatever is piped to it. */
export const isStdio = (stream: StreamLike): boolean => stream._isStdio === true;

/** Listens ahead of all others, also on an emitter too old to have `prependListener`. */
export function listenFirst(emitter: StreamLike, name: string, listener: Listener): void {
  if (typeof emitter.prependListener === "function") return emitter.prependListener(name, listener);
  const others = emitter._events?.[name];
  if (others) emitter._events[name] = [listener, others].flat();
  else emitter.on(name, listener);
}

/** Treats an error that only the pipe heard as if the pipe had not been listening. */
function passOn(destination: StreamLike, error: unknown): void {
  if (destination.listenerCount?.("error") !== 0) return;
  const life = (destination._writableState ?? destination._readableState)?.life;
  if (life && !life.errorEmitted) life.fail(error);
  else destination.emit("error", error);
}

export function pipe(source: Readable, destination: StreamLike, options?: { end?: boolean }): StreamLike {
  const state = source._readableState;
  const { congested } = state;
  const subscriptions = new Subscriptions();
  let connected = true;
  let watchesDrain = false;

  const disconnect = () => void source.unpipe(destination);

  const onDrain = () => {
    const index = congested.indexOf(destination);
    if (index >= 0) congested.copyWithin(index, index + 1).pop();
    if (congested.length === 0 && state.dataListening) source.resume();
  };

  const holdBack = () => {
    // The destination's `write` may have undone the pipe.
    if (!connected) return;
    if (state.pipes.includes(destination) && !congested.includes(destination)) congested.push(destination);
    source.pause();
    if (!watchesDrain) subscriptions.on(destination, "drain", onDrain);
    watchesDrain = true;
  };

  const onData = (chunk: unknown) => {
    try {
      if (destination.write(chunk) === false) holdBack();
    } catch (error) {
      if (typeof destination.destroy !== "function") throw error;
      destination.destroy(error);
    }
  };

  const onError = (error: unknown) => {
    disconnect();
    destination.removeListener("error", onError);
    passOn(destination, error);
  };

  const onUnpipe = (from: unknown, unpiping?: Unpiping) => {
    if (from !== source || unpiping?.hasUnpiped !== false) return;
    unpiping.hasUnpiped = true;
    connected = false;
    subscriptions.cancel();
    destination.removeListener("error", onError);
    // No "drain" will be heard now, and the other destinations must not wait for it.
    if (congested.includes(destination)) onDrain();
  };

  state.multiAwaitDrain ||= state.pipes.length > 0;
  state.pipes.push(destination);
  const onEnd = options?.end === false || isStdio(destination) ? disconnect : () => void destination.end();
  if (state.endEmitted) nextTick(onEnd);
  else subscriptions.once(source, "end", onEnd);
  subscriptions.on(destination, "unpipe", onUnpipe);
  subscriptions.on(source, "data", onData);
  listenFirst(destination, "error", onError);
  subscriptions.once(destination, "close", disconnect);
  subscriptions.once(destination, "finish", disconnect);
  destination.emit("pipe", source);

  if (destination.writableNeedDrain === true) holdBack();
  else if (!state.flowing) source.resume();
  return destination;
}

/** With no destination, undoes every pipe. */
export function unpipe(source: Readable, destination?: StreamLike): void {
  const { pipes } = source._readableState;
  const index = destination ? pipes.indexOf(destination) : 0;
  if (index < 0 || pipes.length === 0) return;
  const removed = pipes.splice(index, destination ? 1 : pipes.length);
  if (pipes.length === 0) source.pause();
  for (const each of removed) each.emit("unpipe", source, { hasUnpiped: false });
}
