// The insides of a writable stream and of its writers. The program sees them through writable.ts.

import { Queue } from "../../base/queue.ts";
import defer * as abort from "../abort.ts";
import { invalidState } from "./idl.ts";
import { adopt, attempt, deferred, Latch, rejected, resolved, upon } from "./promises.ts";
import { SizedQueue } from "./sized_queue.ts";
import type { Strategy } from "./strategies.ts";

export interface Sink {
  write: ((chunk: unknown) => unknown) | undefined;
  close: (() => unknown) | undefined;
  abort: ((reason: unknown) => unknown) | undefined;
}

/** Who is told the outcome of one write. */
export interface WriteRequest {
  resolve(): void;
  reject(error: unknown): void;
}

interface AbortRequest extends PromiseWithResolvers<void> {
  reason: unknown;
  /** The stream had failed already, so the sink is not told. */
  isLate: boolean;
}

export class WritableCore {
  /** It is "erroring" from a failure until the sink has finished what it was doing. */
  state: "writable" | "erroring" | "errored" | "closed" = "writable";
  storedError: unknown;
  backpressure: boolean;
  writer: Writer | undefined;
  readonly closed = new Latch();

  /** Dropped once it will not be called again. */
  #sink: Sink | undefined;
  #highWaterMark: number;
  #size: Strategy["size"];
  /** A chunk stays in the queue until the sink has written it. */
  #queue = new SizedQueue();
  #writes = new Queue<WriteRequest>();
  #closeRequest: WriteRequest | undefined;
  #abortRequest: AbortRequest | undefined;
  /** The sink is starting, writing or closing. */
  #busy = true;
  #abortController: InstanceType<typeof abort.AbortController> | undefined;
  #aborted: { reason: unknown } | undefined;

  constructor(sink: Sink, { highWaterMark, size }: Strategy) {
    this.#sink = sink;
    this.#highWaterMark = highWaterMark;
    this.#size = size;
    this.backpressure = highWaterMark <= 0;
  }

  /** Lets the sink be written to, once `ready` has been fulfilled. */
  start(ready?: unknown): this {
    const begin = () => {
      this.#busy = false;
      this.#advance();
    };
    upon(adopt(ready), begin, (error) => this.#sinkFailed(error));
    return this;
  }

  get isClosing(): boolean {
    return this.#closeRequest !== undefined;
  }

  get isOpen(): boolean {
    return this.state === "writable" && !this.isClosing;
  }

  get desiredSize(): number | null {
    if (this.state === "writable") return this.#highWaterMark - this.#queue.totalSize;
    return this.state === "closed" ? 0 : null;
  }

  /** Few sinks ask for it, so it is made late. */
  get signal() {
    if (this.#abortController === undefined) {
      this.#abortController = new abort.AbortController();
      if (this.#aborted !== undefined) this.#abortController.abort(this.#aborted.reason);
    }
    return this.#abortController.signal;
  }

  get #isOver(): boolean {
    return this.state === "closed" || this.state === "errored";
  }

  write(writer: Writer, chunk: unknown, request: WriteRequest): void {
    let size = 1;
    try {
      if (this.#size !== undefined && this.#sink !== undefined) size = this.#size(chunk);
    } catch (error) {
      this.error(error);
    }
    if (writer !== this.writer) return request.reject(released());
    if (!this.isOpen) {
      const hasFailed = this.state === "errored" || (this.state === "erroring" && !this.isClosing);
      return request.reject(hasFailed ? this.storedError : invalidState("WritableStream is closed"));
    }
    this.#writes.push(request);
    try {
      this.#queue.push(chunk, size);
    } catch (error) {
      return this.error(error);
    }
    this.#updateBackpressure();
    this.#advance();
  }

  close(): Promise<void> {
    if (this.isClosing) return rejected(invalidState("Failure closing WritableStream"));
    if (this.#isOver) return rejected(invalidState("WritableStream is closed"));
    const request = deferred();
    this.#closeRequest = request;
    if (this.state === "writable") this.writer?.ready.resolve();
    this.#advance();
    return request.promise;
  }

  abort(reason: unknown): Promise<void> {
    if (this.#isOver) return resolved();
    this.#aborted ??= { reason };
    // The signal's listeners can do anything to the stream.
    this.#abortController?.abort(reason);
    if (this.#isOver) return resolved();
    if (this.#abortRequest !== undefined) return this.#abortRequest.promise;
    const request = { ...deferred(), reason, isLate: this.state === "erroring" };
    this.#abortRequest = request;
    if (!request.isLate) this.#beginErroring(reason);
    return request.promise;
  }

  error(error: unknown): void {
    if (this.state !== "writable") return;
    this.#sink = undefined;
    this.#beginErroring(error);
  }

  #beginErroring(error: unknown): void {
    this.state = "erroring";
    this.storedError = error;
    this.writer?.ready.reject(error);
    this.#advance();
  }

  #updateBackpressure(): void {
    const backpressure = this.#highWaterMark - this.#queue.totalSize <= 0;
    if (!this.isOpen || backpressure === this.backpressure) return;
    this.backpressure = backpressure;
    if (backpressure) this.writer?.ready.reset();
    else this.writer?.ready.resolve();
  }

  /** Gives an idle sink its next job. */
  #advance(): void {
    if (this.#busy || this.#isOver) return;
    if (this.state === "erroring") {
      this.#finishErroring();
    } else if (!this.#queue.isEmpty) {
      this.#busy = true;
      upon(attempt(this.#sink!.write, this.#queue.first), this.#written, this.#writeFailed);
    } else if (this.isClosing) {
      this.#busy = true;
      const closing = attempt(this.#sink!.close);
      this.#sink = undefined;
      upon(
        closing,
        () => this.#sinkClosed(),
        (error) => this.#closeFailed(error),
      );
    }
  }

  #written = (): void => {
    this.#busy = false;
    this.#queue.shift();
    this.#writes.shift().resolve();
    this.#updateBackpressure();
    this.#advance();
    this.writer?.onWritten?.();
  };

  #writeFailed = (error: unknown): void => {
    this.#writes.shift().reject(error);
    this.#sinkFailed(error);
  };

  #sinkClosed(): void {
    this.#closeRequest!.resolve();
    this.#abortRequest?.resolve();
    this.#closeRequest = this.#abortRequest = this.storedError = undefined;
    this.state = "closed";
    this.closed.resolve();
    this.writer?.closed.resolve();
  }

  #closeFailed(error: unknown): void {
    this.#closeRequest!.reject(error);
    this.#abortRequest?.reject(error);
    this.#closeRequest = this.#abortRequest = undefined;
    this.#sinkFailed(error);
  }

  #sinkFailed(error: unknown): void {
    this.#busy = false;
    if (this.state === "writable") this.error(error);
    else this.#finishErroring();
  }

  #finishErroring(): void {
    const sink = this.#sink;
    const request = this.#abortRequest;
    this.#sink = this.#abortRequest = undefined;
    this.state = "errored";
    this.#queue.clear();
    for (const write of this.#writes.shiftAll()) write.reject(this.storedError);
    if (request === undefined || request.isLate) {
      request?.reject(this.storedError);
      return this.#announceError();
    }
    upon(
      attempt(sink?.abort, request.reason),
      () => {
        request.resolve();
        this.#announceError();
      },
      (error) => {
        request.reject(error);
        this.#announceError();
      },
    );
  }

  #announceError(): void {
    this.#closeRequest?.reject(this.storedError);
    this.#closeRequest = undefined;
    this.closed.reject(this.storedError);
    this.writer?.closed.reject(this.storedError);
  }
}

/** The lock on a writable stream. */
export class Writer {
  /** Absent once released. */
  stream: WritableCore | undefined;
  readonly ready = new Latch();
  readonly closed = new Latch();
  /** Lets a pipe follow backpressure without a promise for each chunk. */
  onWritten: (() => void) | undefined;

  constructor(stream: WritableCore) {
    if (stream.writer !== undefined) throw invalidState("WritableStream is locked");
    this.stream = stream;
    stream.writer = this;
    const { state, storedError } = stream;
    if (state === "erroring" || state === "errored") this.ready.reject(storedError);
    else if (!stream.isOpen || !stream.backpressure) this.ready.resolve();
    if (state === "errored") this.closed.reject(storedError);
    else if (state === "closed") this.closed.resolve();
  }

  release(): void {
    if (this.stream === undefined) return;
    let error: Error | undefined;
    const reason = () => (error ??= released());
    this.ready.rejectLazily(reason);
    this.closed.rejectLazily(reason);
    this.stream.writer = undefined;
    this.stream = undefined;
  }
}

const released = (): Error => invalidState("Writer has been released");
