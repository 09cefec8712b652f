// The insides of a readable stream and of its readers. The runtime works on these directly; the
// program sees them through the classes of readable.ts and controllers.ts.

import { Queue } from "../../base/queue.ts";
import { invalidState } from "./idl.ts";
import { adopt, attempt, Latch, noop, rejected, resolved, upon } from "./promises.ts";
import { SizedQueue } from "./sized_queue.ts";
import type { Strategy } from "./strategies.ts";

/** Who is told the outcome of one read. */
export interface ReadRequest<T = any> {
  chunk(chunk: T): void;
  /** A read into a buffer gets that buffer back, unless the stream was cancelled. */
  close(remainder?: T): void;
  error(error: unknown): void;
}

export interface Source {
  pull: (() => unknown) | undefined;
  cancel: ((reason: unknown) => unknown) | undefined;
}

/** What default streams and byte streams have in common. */
export abstract class ReadableCore {
  state: "readable" | "closed" | "errored" = "readable";
  storedError: unknown;
  disturbed = false;
  closeRequested = false;
  reader: Reader | undefined;
  /** The reader's unanswered reads. */
  readonly requests = new Queue<ReadRequest>();
  readonly closed = new Latch();

  /** Dropped once it will not be called again. */
  #source: Source | undefined;
  #highWaterMark: number;
  #started = false;
  #pulling = false;
  #pullAgain = false;

  constructor(source: Source, highWaterMark: number) {
    this.#source = source;
    this.#highWaterMark = highWaterMark;
  }

  protected abstract get queuedSize(): number;
  protected abstract discardQueue(): void;
  /** Answers `request` from the queue, or else has it wait. The stream is readable. */
  protected abstract serve(request: ReadRequest): void;
  abstract enqueue(chunk: any): void;
  /** Closes the stream once its queue has been read. */
  abstract close(): void;

  /** Lets the source be pulled, once `ready` has been fulfilled. */
  start(ready?: unknown): this {
    const begin = () => {
      this.#started = true;
      this.pullIfNeeded();
    };
    upon(adopt(ready), begin, this.#failed);
    return this;
  }

  get isOpen(): boolean {
    return !this.closeRequested && this.state === "readable";
  }

  get desiredSize(): number | null {
    if (this.state === "readable") return this.#highWaterMark - this.queuedSize;
    return this.state === "closed" ? 0 : null;
  }

  get wantsChunk(): boolean {
    return this.isOpen && this.#started && (this.requests.size > 0 || this.#highWaterMark > this.queuedSize);
  }

  read(request: ReadRequest): void {
    this.disturbed = true;
    if (this.state === "readable") this.serve(request);
    else if (this.state === "closed") request.close();
    else request.error(this.storedError);
  }

  cancel(reason: unknown): Promise<void> {
    this.disturbed = true;
    if (this.state === "closed") return resolved();
    if (this.state === "errored") return rejected(this.storedError);
    const cancel = this.#source?.cancel;
    this.finish();
    for (const request of this.requests.shiftAll()) request.close();
    this.discardQueue();
    return upon(attempt(cancel, reason), noop);
  }

  error(error: unknown): void {
    if (this.state !== "readable") return;
    this.discardQueue();
    this.#source = undefined;
    this.state = "errored";
    this.storedError = error;
    this.closed.reject(error);
    this.reader?.closed.reject(error);
    for (const request of this.requests.shiftAll()) request.error(error);
  }

  unlock(): void {
    this.reader = undefined;
    for (const request of this.requests.shiftAll()) request.error(invalidState("Releasing reader"));
  }

  /** Becomes closed. Reads into buffers go on waiting, until the source gives those back. */
  protected finish(): void {
    this.#source = undefined;
    this.state = "closed";
    this.closed.resolve();
    if (this.reader === undefined) return;
    this.reader.closed.resolve();
    if (!this.reader.isByob) for (const request of this.requests.shiftAll()) request.close();
  }

  /** Follows the removal of a chunk from the queue. */
  protected refill(isEmpty: boolean): void {
    if (this.closeRequested && isEmpty) this.finish();
    else this.pullIfNeeded();
  }

  protected pullIfNeeded(): void {
    const pull = this.#source?.pull;
    if (pull === undefined || !this.wantsChunk) return;
    if (this.#pulling) {
      this.#pullAgain = true;
    } else {
      this.#pulling = true;
      upon(attempt(pull), this.#pulled, this.#failed);
    }
  }

  #pulled = (): void => {
    this.#pulling = false;
    if (!this.#pullAgain) return;
    this.#pullAgain = false;
    this.pullIfNeeded();
  };

  #failed = (error: unknown): void => this.error(error);
}

/** A stream of any values. */
export class DefaultCore extends ReadableCore {
  #queue = new SizedQueue();
  #size: Strategy["size"];

  constructor(source: Source, { highWaterMark, size }: Strategy) {
    super(source, highWaterMark);
    this.#size = size;
  }

  get isEmpty(): boolean {
    return this.#queue.isEmpty;
  }

  protected get queuedSize(): number {
    return this.#queue.totalSize;
  }

  protected discardQueue(): void {
    this.#queue.clear();
  }

  protected serve(request: ReadRequest): void {
    if (this.#queue.isEmpty) {
      this.requests.push(request);
      this.pullIfNeeded();
    } else {
      const chunk = this.#queue.shift();
      this.refill(this.#queue.isEmpty);
      request.chunk(chunk);
    }
  }

  enqueue(chunk: unknown): void {
    if (!this.isOpen) return;
    if (this.requests.size > 0) {
      this.requests.shift().chunk(chunk);
    } else {
      try {
        this.#queue.push(chunk, this.#size === undefined ? 1 : this.#size(chunk));
      } catch (error) {
        this.error(error);
        throw error;
      }
    }
    this.pullIfNeeded();
  }

  close(): void {
    if (!this.isOpen) return;
    this.closeRequested = true;
    if (this.#queue.isEmpty) this.finish();
  }
}

/** The lock on a readable stream. */
export class Reader {
  /** Absent once released. */
  stream: ReadableCore | undefined;
  readonly isByob: boolean;
  readonly closed = new Latch();

  constructor(stream: ReadableCore, isByob = false) {
    if (stream.reader !== undefined) throw invalidState("ReadableStream is locked");
    this.stream = stream;
    this.isByob = isByob;
    stream.reader = this;
    if (stream.state === "closed") this.closed.resolve();
    else if (stream.state === "errored") this.closed.reject(stream.storedError);
  }

  release(): void {
    const { stream } = this;
    if (stream === undefined) return;
    this.stream = undefined;
    this.closed.rejectLazily(released);
    stream.unlock();
  }
}

const released = (): Error => invalidState("Reader released");
