// Streams in the style of Node 0.8, which only emit "data" and can at most be paused.

import { destroy } from "./abort.ts";
import { isStdio } from "./pipe.ts";
import { Readable } from "./readable.ts";
import type { Options } from "./side.ts";
import type { StreamLike } from "./stream.ts";
import { Subscriptions } from "./subscriptions.ts";

/** `Stream.prototype.pipe`. */
export function pipe(source: StreamLike, destination: StreamLike, options?: { end?: boolean }): StreamLike {
  const listeners = new Subscriptions();
  const disconnect = () => listeners.cancel();
  /** The source's first farewell, "end" or "close", is passed on as a call of `method`. */
  const passOn = (method: "end" | "destroy") => () => {
    disconnect();
    destination[method]?.();
  };

  listeners.on(source, "data", (chunk) => {
    if (destination.writable && destination.write(chunk) === false) source.pause?.();
  });
  listeners.on(destination, "drain", () => {
    if (source.readable) source.resume?.();
  });
  if (options?.end !== false && !isStdio(destination)) {
    listeners.on(source, "end", passOn("end"));
    listeners.on(source, "close", passOn("destroy"));
  }
  listeners.on(source, "end", disconnect);
  listeners.on(source, "close", disconnect);
  listeners.on(destination, "close", disconnect);
  for (const emitter of [source, destination]) {
    listeners.first(emitter, "error", (error) => {
      disconnect();
      if (emitter.listenerCount?.("error") === 0) emitter.emit("error", error);
    });
  }
  destination.emit("pipe", source);
  return destination;
}

/** Makes `source` the producer of `readable`, and lends `readable` its other methods. */
export function wrap(readable: StreamLike, source: StreamLike): void {
  let paused = false;
  readable._read = () => {
    if (!paused) return;
    paused = false;
    source.resume?.();
  };
  source.on("data", (chunk: unknown) => {
    if (readable.push(chunk) || !source.pause) return;
    paused = true;
    source.pause();
  });
  source.on("end", () => readable.push(null));
  source.on("error", (error: unknown) => readable._readableState.life.fail(error));
  for (const name of ["close", "destroy"]) source.on(name, () => readable.destroy());
  for (const [name, member] of Object.entries(source)) {
    if (typeof member === "function" && readable[name] === undefined) readable[name] = member.bind(source);
  }
}

/** `Readable.wrap`. */
export function readableOf(source: StreamLike, options?: Options): Readable {
  return new Readable({
    objectMode: source.readableObjectMode ?? source.objectMode ?? true,
    ...options,
    destroy(error, callback) {
      destroy(source, error);
      callback(error);
    },
  }).wrap(source);
}
