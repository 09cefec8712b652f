// One duplex in front of two streams: it writes to one and reads from the other.

import { AbortError } from "../../base/errors.ts";
import { nextTick } from "../../event_loop/ticks.ts";
import { destroy } from "./abort.ts";
import { Duplex } from "./duplex.ts";
import { finished } from "./finished.ts";
import type { Options } from "./side.ts";
import type { Callback, StreamLike } from "./stream.ts";

/** Something that stops once, and can be asked about before or after. */
export class Completion {
  #outcome: { error: unknown } | undefined;
  readonly #waiting: Callback[] = [];

  readonly settle = (error?: unknown): void => {
    this.#outcome ??= { error };
    for (const callback of this.#waiting.splice(0)) callback(error);
  };

  whenSettled(callback: Callback): void {
    if (this.#outcome) callback(this.#outcome.error);
    else this.#waiting.push(callback);
  }

  get settled(): boolean {
    return this.#outcome !== undefined;
  }
}

export interface Parts {
  /** Absent for a facade that is not writable. */
  input: StreamLike | undefined;
  /** Absent for a facade that is not readable. */
  output: StreamLike | undefined;
  /** What carries the data on from `input`, if anything: "finish" waits for it, and destroying stops it. */
  carrier?: { completion: Completion; stop: Callback };
}

function forwardWrites(duplex: Duplex, input: StreamLike, completion: Completion): void {
  let blocked: Callback | undefined;
  input.on("drain", () => {
    const callback = blocked;
    blocked = undefined;
    callback?.();
  });
  duplex._write = (chunk, encoding, callback) => {
    if (input.write(chunk, encoding)) callback();
    else blocked = callback;
  };
  duplex._final = (callback) => {
    input.end();
    completion.whenSettled(callback);
  };
}

function forwardReads(duplex: Duplex, output: StreamLike): void {
  output.pause();
  output.on("data", (chunk: unknown) => duplex.push(chunk) || output.pause());
  output.on("end", () => duplex.push(null));
  duplex._read = () => void output.resume();
  // It starts to fill its buffer now, so that a failure shows without a reader.
  nextTick(() => output.read?.(0));
}

export function facade({ input, output, carrier }: Parts, options?: Options): Duplex {
  const duplex = new Duplex({
    writable: input !== undefined,
    readable: output !== undefined,
    writableObjectMode: Boolean(input?.writableObjectMode),
    readableObjectMode: Boolean(output?.readableObjectMode),
    ...options,
  });
  const completions = carrier ? [carrier.completion] : [];
  const watch = (stream: StreamLike, sides: Options) => {
    const completion = new Completion();
    finished(stream, sides, completion.settle);
    completions.push(completion);
    return completion;
  };

  if (input) {
    const written = watch(input, { readable: false });
    forwardWrites(duplex, input, carrier?.completion ?? written);
  }
  if (output) {
    watch(output, { writable: false });
    forwardReads(duplex, output);
  }
  for (const completion of completions) {
    completion.whenSettled((error) => (error || (!input && !output)) && duplex.destroy(error));
  }

  // The facade closes when all that is behind it has.
  duplex._destroy = (error, callback) => {
    const open = completions.filter((completion) => !completion.settled);
    if (open.length === 0) return callback(error);
    const complete = !error && (input || output) && duplex._readableState.done && duplex._writableState.done;
    if (!complete) error ??= new AbortError();
    let left = open.length;
    for (const completion of open) completion.whenSettled(() => --left === 0 && callback(error));
    // The output may have ended without taking all of its input.
    if (complete) return nextTick(() => carrier?.completion.settled || carrier?.stop(new AbortError()));
    destroy(input, error);
    destroy(output, error);
    carrier?.stop(error);
  };
  return duplex;
}
