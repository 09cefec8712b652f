// `stream.pipeline`: joins streams, iterables and functions, and tears all down if one fails.

import { abortedBy, AbortError, missingArgs } from "../../base/errors.ts";
import { validateAbortSignal, validateFunction } from "../../base/validate.ts";
import { nextTick } from "../../event_loop/ticks.ts";
import defer * as signals from "../../web/abort.ts";
import { destroy } from "./abort.ts";
import defer * as duplexFrom from "./duplex_from.ts";
import defer * as errors from "./errors.ts";
import { finished } from "./finished.ts";
import defer * as iteration from "./iterator.ts";
import { isStdio } from "./pipe.ts";
import defer * as pumps from "./pump.ts";
import * as status from "./status.ts";
import type { Callback, StreamLike } from "./stream.ts";
import defer * as transforms from "./transform.ts";

type Done = (error: any, value?: unknown) => void;

export interface PipelineOptions {
  signal?: AbortSignal;
  /** Whether the last stream is ended with the source. */
  end?: boolean;
}

/** An error that tearing down causes, and that the real cause replaces. */
const isSymptom = (error: any): boolean => error.code === "ERR_STREAM_PREMATURE_CLOSE" || error.name === "AbortError";

/** What a stage puts out, as something to iterate. */
function chunksOf(output: StreamLike): AsyncIterable<unknown> {
  if (status.isWebPair(output)) return output.readable;
  if (status.isIterable(output)) return output;
  return { [Symbol.asyncIterator]: () => iteration.iterate(output) };
}

/** Like `finished`, but patient with a stream that emits "close" ahead of its last data, as some packages' do. */
function whenRead(source: StreamLike, callback: Callback): void {
  finished(source, { readable: true, writable: false }, (error) => {
    const state = source._readableState;
    const draining = state?.ended && !state.errored && !state.errorEmitted && !state.life?.destroyed;
    if (error?.code !== "ERR_STREAM_PREMATURE_CLOSE" || !draining) return callback(error);
    let waiting = true;
    const settle = (failure?: unknown) => {
      if (waiting) callback(failure);
      waiting = false;
    };
    source.once("end", settle).once("error", settle);
  });
}

class Pipeline {
  readonly #done: Done;
  /** The transfers under way. The pipeline is over when the last has stopped. */
  #tasks = 0;
  #error: unknown;
  #value: unknown;
  /** Each destroys one stream, unless that has done its part. */
  readonly #teardown: Callback[] = [];
  /** Undo what the pipeline left on its last stream, if the program can go on to read that. */
  readonly #release: (() => void)[] = [];
  #controller: InstanceType<typeof signals.AbortController> | undefined;
  #abortListener: Disposable | undefined;
  #cancelled = false;

  constructor(done: Done) {
    this.#done = done;
  }

  run(stages: StreamLike[], { signal, end }: PipelineOptions): StreamLike {
    let output: StreamLike;
    stages.forEach((stage, index) => {
      const last = index === stages.length - 1;
      if (index === 0) output = this.#open(stage);
      else if (typeof stage === "function") output = this.#call(stage, output, last ? undefined : index - 1);
      else output = this.#connect(output, stage, last, !last || end !== false);
    });
    const abort = () => this.#fail(abortedBy(signal!), true);
    if (signal?.aborted) nextTick(abort);
    else if (signal) this.#abortListener = signals.addAbortListener(signal, abort);
    return output;
  }

  /** Aborted when the pipeline stops. */
  get #signal() {
    return (this.#controller ??= new signals.AbortController()).signal;
  }

  #open(source: StreamLike): StreamLike {
    if (typeof source === "function") {
      source = source({ signal: this.#signal });
      if (!status.isIterable(source)) {
        throw errors.wrongReturnValue("Iterable, AsyncIterable or Stream", "source", source);
      }
    } else if (!status.isIterable(source) && !status.hasReadableSide(source) && !status.isWebPair(source)) {
      source = duplexFrom.from(source, "body");
    }
    if (status.isNodeStream(source)) this.#adopt(source, true, false);
    return source;
  }

  /** `position` is a transform's number, and undefined for the destination. */
  #call(stage: (...args: unknown[]) => any, input: StreamLike, position: number | undefined): StreamLike {
    const result = stage(chunksOf(input), { signal: this.#signal });
    if (position !== undefined) {
      if (status.isAsyncIterable(result)) return result;
      throw errors.wrongReturnValue("AsyncIterable", `transform[${position}]`, result);
    }
    // The caller is given a stream in any case.
    const output = new transforms.PassThrough({ objectMode: true });
    const then = result?.then;
    if (typeof then === "function") {
      const stop = this.#begin();
      const onValue = (value: unknown) => {
        this.#value = value;
        // From a tick, so that the stream's "finish" has been heard by then.
        output.end(value, (error?: unknown) => nextTick(stop, error));
      };
      then.call(result, onValue, (error: unknown) => stop(error || new AbortError()));
    } else if (status.isAsyncIterable(result)) {
      pumps.toNode(result, output, true, this.#begin());
    } else {
      throw errors.wrongReturnValue("AsyncIterable or Promise", "destination", result);
    }
    this.#adopt(output, false, true);
    return output;
  }

  #connect(input: StreamLike, target: StreamLike, last: boolean, end: boolean): StreamLike {
    if (status.isWebWritable(target) || status.isWebPair(target)) {
      this.#teardown.push(pumps.toWeb(chunksOf(input), target.writable ?? target, end, this.#begin()));
      return target;
    }
    if (!status.isNodeStream(target)) target = duplexFrom.from(target, "body");
    if (status.isClosed(target) || status.isDestroyed(target)) throw errors.unableToPipe();
    end &&= !isStdio(target);
    this.#adopt(target, !last, true, end);
    if (status.hasReadableSide(input)) this.#pipe(input, target, last, end);
    else pumps.toNode(chunksOf(input), target, end, this.#begin());
    return target;
  }

  #pipe(source: StreamLike, target: StreamLike, last: boolean, end: boolean): void {
    let ended = false;
    const onEnd = () => {
      ended = true;
      if (end) target.end();
    };
    // A target that closes in good order can still leave the source with nowhere to go.
    const onClose = () => ended || this.#fail(errors.prematureClose());
    target.on("close", onClose);
    source.pipe(target, { end: false });
    if (status.hasEnded(source)) nextTick(onEnd);
    else source.once("end", onEnd);
    whenRead(source, this.#begin());
    const unwatch = end ? finished(target, { readable: false, writable: true }, this.#begin()) : undefined;
    if (!last || (end && !status.isReadable(target))) return;
    this.#release.push(() => {
      target.removeListener("close", onClose);
      unwatch?.();
    });
  }

  /** Hears the errors of `stream` and, if it is `owned`, destroys it when the pipeline stops before it does. */
  #adopt(stream: StreamLike, readable: boolean, writable: boolean, owned = true): void {
    const onError = (error: unknown) => {
      if (error && !(owned && isSymptom(error))) this.#fail(error);
    };
    let complete = false;
    const unwatch = owned ? finished(stream, { readable, writable }, (error) => (complete = !error)) : undefined;
    stream.on("error", onError);
    if (owned) this.#teardown.push((error) => complete || destroy(stream, error || errors.destroyed("pipe")));
    if (readable || (owned && !status.isReadable(stream))) return;
    this.#release.push(() => {
      stream.removeListener("error", onError);
      unwatch?.();
    });
  }

  /** Counts a task, and returns what it calls when it stops. */
  #begin(): Callback {
    this.#tasks++;
    return (error) => {
      if (error) this.#fail(error);
      if (--this.#tasks > 0) return;
      this.#stop();
      if (!this.#error) for (const release of this.#release) release();
      nextTick(this.#done, this.#error, this.#value);
    };
  }

  #fail(error: unknown, cancelled = false): void {
    if (!this.#error || (isSymptom(this.#error) && !this.#cancelled && (cancelled || !isSymptom(error)))) {
      this.#error = error;
      this.#cancelled = cancelled;
    }
    this.#stop();
  }

  #stop(): void {
    for (const tearDown of this.#teardown.splice(0)) tearDown(this.#error);
    this.#abortListener?.[Symbol.dispose]();
    this.#controller?.abort();
  }
}

/** Returns the last stream. */
export function runPipeline(stages: unknown[], options: PipelineOptions, done: Done): StreamLike {
  if (stages.length === 1 && Array.isArray(stages[0])) stages = stages[0];
  if (stages.length < 2) throw missingArgs("streams");
  validateAbortSignal(options.signal, "options.signal");
  return new Pipeline(done).run(stages, options);
}

export function pipeline(...args: unknown[]): StreamLike {
  const callback = args.pop();
  validateFunction(callback, "streams[stream.length - 1]");
  return runPipeline(args, {}, callback);
}
