// The readable side: asks `_read` for chunks, and hands them to the consumer.
//
// It has four entries. `push` and `unshift` put a chunk in, `take` gets one out, and `prime` only
// asks for more. The side's own reads go through `stream.read`, which subclasses override.

import { outOfRange } from "../../base/errors.ts";
import { nextTick } from "../../event_loop/ticks.ts";
import { invalidChunk } from "./chunks.ts";
import defer * as errors from "./errors.ts";
import type { Life } from "./life.ts";
import type { Pipe } from "./pipe.ts";
import { ReadBuffer } from "./read_buffer.ts";
import type { Options, SideOptions } from "./side.ts";
import type { StreamLike } from "./stream.ts";

const OWN_OPTIONS: SideOptions = { objectMode: "readableObjectMode", highWaterMark: "readableHighWaterMark" };
const LARGEST_READ = 2 ** 30;
const NO_PIPES: readonly Pipe[] = [];

/** A stream's `_readableState`. Its flags have the names and meanings that packages rely on. */
export class ReadableState extends ReadBuffer {
  readonly duplex: boolean;
  /** False for a side that was turned off. */
  readable: boolean | undefined = undefined;

  // The producer.
  /** `_read` has not been answered by a `push`. */
  reading = false;
  /** `_read` has not yet returned, or was never called. No event is emitted from a `push` meanwhile. */
  sync = true;
  /** A top-up is due or under way. */
  readingMore = false;

  // The consumer.
  /** It waits to hear of more. */
  needReadable = false;
  /** It is about to hear, or has heard and not yet read. */
  emittedReadable = false;
  dataEmitted = false;
  endEmitted = false;

  // Kept by flow.ts.
  paused = false;
  resumeScheduled = false;
  readableListening = false;
  dataListening = false;

  // Kept by pipe.ts.
  outlets = NO_PIPES;
  multiAwaitDrain = false;

  readonly #stream: StreamLike;
  /** A read came before `_construct` had completed. */
  #askedEarly = false;

  constructor(life: Life, options: Options, duplex: boolean) {
    super(life, options, duplex ? OWN_OPTIONS : undefined);
    life.readable = this;
    this.#stream = life.stream;
    this.duplex = duplex;
    if (typeof options.read === "function") life.stream._read = options.read;
    if (options.encoding) this.setEncoding(options.encoding);
    if (duplex && options.readable === false) {
      this.readable = false;
      this.reopen();
    }
  }

  get done(): boolean {
    return this.endEmitted || this.readable === false;
  }

  get pipes(): StreamLike[] {
    return this.outlets.map((pipe) => pipe.destination);
  }

  get pipesCount(): number {
    return this.outlets.length;
  }

  get awaitDrainWriters(): unknown {
    const full = this.outlets.filter((pipe) => pipe.blocked).map((pipe) => pipe.destination);
    return this.multiAwaitDrain ? new Set(full) : (full[0] ?? null);
  }

  start(): void {
    if (this.#askedEarly) nextTick(() => this.#stream.read(0));
    else if (this.needReadable) this.#topUpSoon();
  }

  reopen(): void {
    this.reading = false;
    this.ended = this.endEmitted = this.readable === false;
  }

  /** Returns whether there is room for more. */
  push(chunk: any, encoding: BufferEncoding | undefined): boolean {
    if (chunk === null) return this.#finishInput();
    let content = this.objectMode ? chunk : this.convert(chunk, encoding);
    if (content === null) return this.#refuse(invalidChunk(chunk));
    let weight = this.weigh(content);
    if (weight > 0 && this.ended) return this.#refuse(errors.pushAfterEnd());
    if (weight > 0 && !this.life.healthy) return false;
    if (this.decoder !== null && typeof content !== "string")
      weight = this.weigh((content = this.decoder.write(content)));
    this.reading = false;
    if (weight > 0) this.#admit(content, weight, false);
    this.#topUpSoon();
    return !this.ended && this.hasRoom;
  }

  /** What is put back bypasses the decoder, which may be in the middle of a later character. */
  unshift(chunk: any, encoding: BufferEncoding | undefined): boolean {
    if (chunk === null) return this.#finishInput();
    let content = this.objectMode ? chunk : this.convert(chunk, encoding);
    if (content === null) return this.#refuse(invalidChunk(chunk));
    if (this.encoding !== null && typeof chunk === "string") content = content.toString(this.encoding);
    if (this.weigh(content) > 0) {
      if (this.endEmitted) return this.#refuse(errors.unshiftAfterEnd());
      if (!this.life.healthy) return false;
      this.#admit(content, this.weigh(content), true);
      this.#topUpSoon();
    }
    return !this.ended && this.hasRoom;
  }

  /** `read` of a size other than 0. The producer is asked first, so that it can make up a short portion. */
  take(size: number): any {
    if (size > this.highWaterMark) this.#raiseMark(size);
    this.emittedReadable = false;
    let amount = this.portion(size);
    if (this.#request(amount)) amount = this.portion(size);
    const chunk = amount === 0 ? null : this.remove(amount);
    if (!this.exhausted) {
      if (chunk === null || this.length === 0) this.#awaitMore();
    } else if (amount !== size) {
      // A read that gets just what it asked for has not seen the end.
      this.#endSoon();
    }
    if (chunk !== null && !this.life.errorEmitted && !this.life.closeEmitted) this.#emitData(chunk);
    return chunk;
  }

  /** `read(0)`. */
  prime(): void {
    if (this.exhausted) return this.#endSoon();
    if (this.needReadable && (this.ended || !this.hasRoom)) return this.notify();
    if (this.ended) return;
    this.#request(0);
    this.#awaitMore();
  }

  /** Emits "readable" in the next tick, once. */
  notify(): void {
    if (!this.emittedReadable) nextTick(ReadableState.#tell, this);
    this.#markTold();
  }

  /** Reads for as long as the stream flows and has something. */
  drain(): void {
    while (this.flowing && this.#stream.read() !== null);
  }

  #refuse(error: Error): false {
    this.life.fail(error);
    return false;
  }

  /** A chunk that nothing is ahead of goes straight to a flowing consumer. */
  #admit(chunk: unknown, weight: number, atFront: boolean): void {
    if (this.length === 0 && this.flowing && this.dataListening && !this.sync) return this.#emitData(chunk);
    this.hold(chunk, weight, atFront);
    if (this.needReadable) this.notify();
  }

  #finishInput(): false {
    this.reading = false;
    if (this.ended) return false;
    this.seal();
    if (this.sync) {
      this.notify();
    } else {
      this.#markTold();
      ReadableState.#tell(this);
    }
    return false;
  }

  /** Goes to a power of two, so that reads of growing size raise it seldom. */
  #raiseMark(size: number): void {
    if (size > LARGEST_READ) throw outOfRange("size", "<= 1GiB", size);
    this.highWaterMark = 2 ** (32 - Math.clz32(size - 1));
  }

  /** Calls `_read` if the consumer waits, or there will be room once `leaving` has been taken. Returns whether it did. */
  #request(leaving: number): boolean {
    const { life } = this;
    if (this.reading || this.ended || !life.healthy) return false;
    if (this.length === 0) this.needReadable = true;
    if (!this.needReadable && this.length - leaving >= this.highWaterMark) return false;
    this.#askedEarly = !life.constructed;
    if (this.#askedEarly) return false;
    this.reading = this.sync = true;
    try {
      this.#stream._read(this.highWaterMark);
    } catch (error) {
      life.fail(error);
    }
    this.sync = false;
    return true;
  }

  #topUpSoon(): void {
    if (this.readingMore || this.reading || !this.life.constructed) return;
    this.readingMore = true;
    nextTick(ReadableState.#topUp, this);
  }

  /** Fills the buffer, for as long as `_read` adds to it at once. A mark of 0 fills only for a flow. */
  static #topUp(state: ReadableState): void {
    let before = -1;
    while (state.length !== before && state.hasRoom && !state.reading && !state.ended) {
      if (state.highWaterMark === 0 && !state.flowing) break;
      before = state.length;
      state.#stream.read(0);
    }
    state.readingMore = false;
  }

  /** The consumer is to hear of the next chunk, unless it has more than enough to read. */
  #awaitMore(): void {
    if (this.length <= this.highWaterMark) this.needReadable = true;
  }

  #markTold(): void {
    this.needReadable = false;
    this.emittedReadable = true;
  }

  static #tell(state: ReadableState): void {
    if (state.life.healthy && (state.length > 0 || state.ended)) {
      state.#stream.emit("readable");
      state.emittedReadable = false;
    }
    if (state.flowing) state.drain();
    else if (!state.ended) state.#awaitMore();
  }

  #emitData(chunk: unknown): void {
    this.dataEmitted = true;
    this.#stream.emit("data", chunk);
  }

  #endSoon(): void {
    if (!this.endEmitted) nextTick(ReadableState.#end, this);
  }

  static #end(state: ReadableState): void {
    const { life } = state;
    // A chunk may have been put back meanwhile.
    if (state.endEmitted || state.length > 0 || life.errored || life.closeEmitted) return;
    state.endEmitted = true;
    state.#stream.emit("end");
    life.readingDone();
  }
}
