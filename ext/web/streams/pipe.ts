// Piping: moves chunks from a readable stream to a writable one, and each one's end to the other.

import { invalidArgType } from "../../base/errors.ts";
import { dictionary, invalidState } from "./idl.ts";
import { both, deferred, DONE, rejected, soon, upon } from "./promises.ts";
import { type ReadableCore, Reader, type ReadRequest } from "./readable_core.ts";
import { type WritableCore, Writer, type WriteRequest } from "./writable_core.ts";
import defer * as abort from "../abort.ts";

interface PipeOptions {
  preventAbort: boolean;
  preventCancel: boolean;
  preventClose: boolean;
  signal: AbortSignal | undefined;
}

/** Absent for success. */
type Failure = { error: unknown } | undefined;

export function readPipeOptions(argument: unknown): PipeOptions {
  const { preventAbort, preventCancel, preventClose, signal } = dictionary(argument, "options");
  if (signal !== undefined && !abort.isAbortSignal(signal)) {
    throw invalidArgType("options.signal", "AbortSignal", signal);
  }
  return { preventAbort: !!preventAbort, preventCancel: !!preventCancel, preventClose: !!preventClose, signal };
}

/** Throws if either stream is locked. */
export function pipe(source: ReadableCore, destination: WritableCore, options: PipeOptions): Promise<void> {
  if (source.reader !== undefined) throw invalidState("The ReadableStream is locked");
  if (destination.writer !== undefined) throw invalidState("The WritableStream is locked");
  return new Pipe(source, destination, options).result.promise;
}

/** It is its own request for every read and write, so that a chunk costs no allocation here. */
class Pipe implements ReadRequest, WriteRequest {
  readonly result = deferred();
  #source: ReadableCore;
  #destination: WritableCore;
  #reader: Reader;
  #writer: Writer;
  #abortListener: Disposable | undefined;
  #isPumping = false;
  #isReading = false;
  #isStopping = false;
  /** Chunks that have been read and not yet written. */
  #unwritten = 0;
  #onFlushed: (() => void) | undefined;
  /** A chunk on its way from `chunk` to `#writeHeld`. */
  #held: unknown;

  constructor(source: ReadableCore, destination: WritableCore, options: PipeOptions) {
    this.#source = source;
    this.#destination = destination;
    this.#reader = new Reader(source);
    this.#writer = new Writer(destination);
    source.disturbed = true;
    const { signal } = options;
    if (signal !== undefined) {
      const onAbort = () => this.#abort(signal.reason, options);
      if (signal.aborted) onAbort();
      else this.#abortListener = abort.addAbortListener(signal, onAbort);
    }
    this.#propagateEnds(options);
    this.#writer.onWritten = () => this.#pump();
    soon(this.#writer.onWritten);
  }

  #propagateEnds({ preventAbort, preventCancel, preventClose }: PipeOptions): void {
    const source = this.#source;
    const destination = this.#destination;
    const sourceFailed = (error: unknown) =>
      this.#stop({ error }, () => (preventAbort ? DONE : destination.abort(error)));
    const destinationFailed = (error: unknown) =>
      this.#stop({ error }, () => (preventCancel ? DONE : source.cancel(error)));
    const sourceClosed = () => this.#stop(undefined, () => (preventClose ? DONE : this.#closeDestination()));

    if (source.state === "errored") sourceFailed(source.storedError);
    else if (destination.state === "errored") destinationFailed(destination.storedError);
    else if (source.state === "closed") sourceClosed();
    else if (destination.isClosing || destination.state === "closed") {
      destinationFailed(invalidState("Destination WritableStream is closed"));
    }
    upon(this.#reader.closed.promise, sourceClosed, sourceFailed);
    upon(this.#writer.closed.promise, undefined, destinationFailed);
  }

  #closeDestination(): Promise<void> {
    const destination = this.#destination;
    if (destination.isClosing || destination.state === "closed") return DONE;
    return destination.state === "errored" ? rejected(destination.storedError) : destination.close();
  }

  #abort(error: unknown, { preventAbort, preventCancel }: PipeOptions): void {
    this.#stop({ error }, () =>
      both(
        !preventAbort && this.#destination.state === "writable" ? this.#destination.abort(error) : DONE,
        !preventCancel && this.#source.state === "readable" ? this.#source.cancel(error) : DONE,
      ),
    );
  }

  #pump(): void {
    const destination = this.#destination;
    this.#isPumping = true;
    while (!this.#isReading && !this.#isStopping && destination.isOpen && !destination.backpressure) {
      this.#isReading = true;
      this.#source.read(this);
    }
    this.#isPumping = false;
  }

  chunk(chunk: unknown): void {
    this.#unwritten++;
    if (this.#isPumping) return this.#write(chunk);
    // The source is inside `enqueue`, which must not run the sink.
    this.#held = chunk;
    soon(this.#writeHeld);
  }

  // The reader's `closed` reports these two.
  close(): void {}
  error(): void {}

  #writeHeld = (): void => {
    const chunk = this.#held;
    this.#held = undefined;
    this.#write(chunk);
    this.#pump();
  };

  #write(chunk: unknown): void {
    this.#destination.write(this.#writer, chunk, this);
    this.#isReading = false;
  }

  resolve(): void {
    if (--this.#unwritten === 0 && this.#onFlushed !== undefined) soon(this.#onFlushed);
  }

  /** The writer's `closed` reports the error. */
  reject(): void {
    this.resolve();
  }

  /** Runs `step` once every chunk that was read has been written. */
  #afterFlush(step: () => void): void {
    this.#onFlushed = () => {
      if (this.#unwritten > 0 || this.#onFlushed === undefined) return;
      this.#onFlushed = undefined;
      step();
    };
    soon(this.#onFlushed);
  }

  /** The first reason to stop wins. `action` passes it on, and its own failure takes precedence. */
  #stop(failure: Failure, action: () => Promise<void>): void {
    if (this.#isStopping) return;
    this.#isStopping = true;
    const act = () => {
      const acted = action();
      if (acted === DONE) return this.#finish(failure);
      upon(
        acted,
        () => this.#finish(failure),
        (error) => this.#finish({ error }),
      );
    };
    if (this.#destination.isOpen) this.#afterFlush(act);
    else act();
  }

  #finish(failure: Failure): void {
    this.#writer.release();
    this.#reader.release();
    this.#abortListener?.[Symbol.dispose]();
    if (failure === undefined) this.result.resolve();
    else this.result.reject(failure.error);
  }
}
