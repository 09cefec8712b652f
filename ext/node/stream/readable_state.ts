// The readable side: keeps its buffer filled from `_read`, and tells the consumer what there is.

import { outOfRange } from "../../base/errors.ts";
import { Queue } from "../../base/queue.ts";
import { nextTick } from "../../event_loop/ticks.ts";
import defer * as buffers from "../buffer/buffer.ts";
import defer * as decoding from "../string_decoder.ts";
import { asBuffer, invalidChunk } from "./chunks.ts";
import defer * as errors from "./errors.ts";
import type { Life } from "./life.ts";
import { type Options, Side, type SideOptions } from "./side.ts";
import type { StreamLike } from "./stream.ts";

interface Decoder {
  encoding?: BufferEncoding;
  write(chunk: Buffer | string): string;
  end(): string;
}

const OWN_OPTIONS: SideOptions = { objectMode: "readableObjectMode", highWaterMark: "readableHighWaterMark" };
const LARGEST_READ = 2 ** 30;

/** The size of a `read` that takes whatever comes next. */
export const ANY = -1;

/** A stream's `_readableState`. Its public fields have the names under which packages read them. */
export class ReadableState extends Side {
  readonly duplex: boolean;
  /** False for a side that was turned off. */
  readable: boolean | undefined = undefined;
  decoder: Decoder | null = null;
  encoding: BufferEncoding | null = null;

  // The producer.
  /** `_read` has not been answered by a `push`. */
  reading = false;
  /** `_read` has not yet returned, or was never called. What is pushed meanwhile is buffered. */
  sync = true;
  /** A tick is due that reads ahead. */
  readingMore = false;
  /** `null` has been pushed. */
  ended = false;

  // The consumer.
  /** Null until the consumer chooses how to read. */
  flowing: boolean | null = null;
  /** What the last `pause` or `resume` asked for. A listener of "readable" overrides it. */
  paused: boolean | null = null;
  resumeScheduled = false;
  readableListening = false;
  dataListening = false;
  /** The consumer waits to hear of more. */
  needReadable = false;
  /** It is about to hear, or has heard and not yet read. */
  emittedReadable = false;
  dataEmitted = false;
  endEmitted = false;

  pipes: StreamLike[] = [];
  /** The destinations that must drain before the stream flows again. */
  readonly congested: StreamLike[] = [];
  multiAwaitDrain = false;

  readonly #stream: StreamLike;
  readonly #chunks = new Queue<any>();
  /** A read came before `_construct` had completed. */
  #fetchMissed = false;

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

  get buffer(): unknown[] {
    return this.#chunks.toArray();
  }

  get pipesCount(): number {
    return this.pipes.length;
  }

  get awaitDrainWriters(): unknown {
    return this.multiAwaitDrain ? new Set(this.congested) : (this.congested[0] ?? null);
  }

  start(): void {
    if (this.#fetchMissed) nextTick(() => this.#stream.read(0));
    else if (this.needReadable) this.#scheduleReadAhead();
  }

  reopen(): void {
    this.reading = false;
    this.ended = this.endEmitted = this.readable === false;
  }

  setEncoding(encoding: BufferEncoding): void {
    const decoder: Decoder = new decoding.default.StringDecoder(encoding);
    this.decoder = decoder;
    this.encoding = decoder.encoding!;
    let text = "";
    for (const chunk of this.#chunks.shiftAll()) text += decoder.write(chunk);
    if (this.ended) text += decoder.end();
    this.length = 0;
    if (text !== "") this.#store(text, false);
  }

  /** Returns whether there is room for more. */
  push(chunk: any, encoding: BufferEncoding | undefined): boolean {
    if (chunk === null) return this.#pushEnd();
    if (!this.objectMode) {
      if (typeof chunk === "string") {
        encoding ||= this.defaultEncoding;
        if (encoding !== this.encoding) chunk = buffers.Buffer.from(chunk, encoding);
      } else if (ArrayBuffer.isView(chunk)) {
        chunk = asBuffer(chunk);
      } else if (chunk !== undefined) {
        return this.#fail(invalidChunk(chunk));
      }
      if (chunk === undefined || chunk.length === 0) return this.#pushNothing();
    }
    if (this.ended) return this.#fail(errors.pushAfterEnd());
    if (!this.life.healthy) return false;
    this.reading = false;
    if (this.decoder !== null && typeof chunk !== "string") {
      chunk = this.decoder.write(chunk);
      if (chunk === "" && !this.objectMode) return this.#pushNothing();
    }
    return this.#add(chunk, false);
  }

  unshift(chunk: any, encoding: BufferEncoding | undefined): boolean {
    if (chunk === null) return this.#pushEnd();
    if (!this.objectMode) {
      if (typeof chunk === "string") {
        encoding ||= this.defaultEncoding;
        if (encoding !== this.encoding) {
          chunk = buffers.Buffer.from(chunk, encoding);
          if (this.encoding !== null) chunk = chunk.toString(this.encoding);
        }
      } else if (ArrayBuffer.isView(chunk)) {
        chunk = asBuffer(chunk);
      } else if (chunk !== undefined) {
        return this.#fail(invalidChunk(chunk));
      }
      if (chunk === undefined || chunk.length === 0) return this.#hasRoom();
    }
    if (this.endEmitted) return this.#fail(errors.unshiftAfterEnd());
    return this.life.healthy && this.#add(chunk, true);
  }

  #fail(error: Error): false {
    this.life.fail(error);
    return false;
  }

  #hasRoom(): boolean {
    return !this.ended && (this.length < this.highWaterMark || this.length === 0);
  }

  #pushNothing(): boolean {
    this.reading = false;
    this.#scheduleReadAhead();
    return this.#hasRoom();
  }

  #pushEnd(): false {
    this.reading = false;
    if (this.ended) return false;
    const rest = this.decoder?.end();
    if (rest) this.#store(rest, false);
    this.ended = true;
    if (this.sync) {
      this.announce();
    } else {
      this.needReadable = false;
      this.emittedReadable = true;
      ReadableState.#emitReadable(this);
    }
    return false;
  }

  #add(chunk: unknown, atFront: boolean): boolean {
    if (this.flowing && this.length === 0 && !this.sync && this.dataListening) {
      this.forgetCongestion();
      this.dataEmitted = true;
      this.#stream.emit("data", chunk);
    } else {
      this.#store(chunk, atFront);
      if (this.needReadable) this.announce();
    }
    this.#scheduleReadAhead();
    return this.#hasRoom();
  }

  #store(chunk: any, atFront: boolean): void {
    this.length += this.objectMode ? 1 : chunk.length;
    if (atFront) this.#chunks.unshift(chunk);
    else this.#chunks.push(chunk);
  }

  forgetCongestion(): void {
    while (this.congested.length > 0) this.congested.pop();
  }

  /** `size` is 0 to fill the buffer and take nothing. */
  read(size: number): any {
    if (size > this.highWaterMark) this.#raiseMark(size);
    if (size !== 0) this.emittedReadable = false;
    else if (this.needReadable && !this.#hasRoom()) return this.#nothingToFetch();

    let amount = this.#available(size);
    if (amount === 0 && this.ended) return this.length === 0 ? this.#nothingToFetch() : null;
    const wanted = this.needReadable || this.length === 0 || this.length - amount < this.highWaterMark;
    if (wanted && this.#fetch()) amount = this.#available(size);

    const chunk = amount > 0 ? this.#take(amount) : null;
    if (chunk === null) this.needReadable ||= this.length <= this.highWaterMark;
    else this.forgetCongestion();
    if (this.length === 0) {
      if (!this.ended) this.needReadable = true;
      else if (size !== amount) this.#scheduleEnd();
    }
    if (chunk !== null && !this.life.errorEmitted && !this.life.closeEmitted) {
      this.dataEmitted = true;
      this.#stream.emit("data", chunk);
    }
    return chunk;
  }

  #nothingToFetch(): null {
    if (this.ended && this.length === 0) this.#scheduleEnd();
    else this.announce();
    return null;
  }

  /** Goes to a power of two, so that reads of growing size raise it seldom. */
  #raiseMark(size: number): void {
    if (size > LARGEST_READ) throw outOfRange("size", "<= 1GiB", size);
    this.highWaterMark = 2 ** (32 - Math.clz32(size - 1));
  }

  /** Calls `_read` if it may. Returns whether that was answered at once. */
  #fetch(): boolean {
    const { life } = this;
    if (this.reading || this.ended || !life.healthy) return false;
    this.#fetchMissed = !life.constructed;
    if (this.#fetchMissed) return false;
    this.reading = this.sync = true;
    if (this.length === 0) this.needReadable = true;
    try {
      this.#stream._read(this.highWaterMark);
    } catch (error) {
      life.fail(error);
    }
    this.sync = false;
    return !this.reading;
  }

  /** How much a read of `size` can take now. */
  #available(size: number): number {
    if (size === 0 || this.length === 0) return 0;
    if (this.objectMode) return 1;
    if (size === ANY) return this.flowing || this.decoder === null ? this.#chunks.first().length : this.length;
    if (size <= this.length) return size;
    return this.ended ? this.length : 0;
  }

  #take(amount: number): any {
    this.length -= amount;
    if (this.objectMode) return this.#chunks.shift();
    const first = this.#takePiece(amount);
    if (first.length === amount) return first;
    const pieces = [first];
    for (let missing = amount - first.length; missing > 0; missing -= pieces.at(-1).length) {
      pieces.push(this.#takePiece(missing));
    }
    return this.decoder === null ? buffers.Buffer.concat(pieces, amount) : pieces.join("");
  }

  /** The first chunk, or as much of it as `limit` allows. */
  #takePiece(limit: number): any {
    const chunk = this.#chunks.first();
    if (chunk.length <= limit) return this.#chunks.shift();
    this.#chunks.replaceFirst(chunk.slice(limit));
    return chunk.slice(0, limit);
  }

  /** Emits "readable" in the next tick, once. */
  announce(): void {
    this.needReadable = false;
    if (this.emittedReadable) return;
    this.emittedReadable = true;
    nextTick(ReadableState.#emitReadable, this);
  }

  static #emitReadable(state: ReadableState): void {
    if (state.life.healthy && (state.length > 0 || state.ended)) {
      state.#stream.emit("readable");
      state.emittedReadable = false;
    }
    state.needReadable ||= !state.flowing && !state.ended && state.length <= state.highWaterMark;
    state.#flow();
  }

  #flow(): void {
    while (this.flowing && this.#stream.read() !== null);
  }

  #scheduleReadAhead(): void {
    if (this.readingMore || this.reading || !this.life.constructed) return;
    this.readingMore = true;
    nextTick(ReadableState.#readAhead, this);
  }

  /** Fills the buffer, for as long as `_read` adds to it at once. */
  static #readAhead(state: ReadableState): void {
    for (let before = -1; before !== state.length && !state.ended && !state.reading;) {
      before = state.length;
      if (before >= state.highWaterMark && !(state.flowing && before === 0)) break;
      state.#stream.read(0);
    }
    state.readingMore = false;
  }

  resume(): void {
    if (this.life.destroyed) return;
    if (!this.flowing) {
      this.flowing = !this.readableListening;
      if (!this.resumeScheduled) nextTick(ReadableState.#startFlow, this);
      this.resumeScheduled = true;
    }
    this.paused = false;
  }

  static #startFlow(state: ReadableState): void {
    const stream = state.#stream;
    if (!state.reading) stream.read(0);
    state.resumeScheduled = false;
    stream.emit("resume");
    state.#flow();
    if (state.flowing && !state.reading) stream.read(0);
  }

  #scheduleEnd(): void {
    if (!this.endEmitted) nextTick(ReadableState.#emitEnd, this);
  }

  static #emitEnd(state: ReadableState): void {
    const { life } = state;
    // A chunk may have been put back meanwhile.
    if (state.endEmitted || state.length > 0 || life.errored || life.closeEmitted) return;
    const stream = state.#stream;
    state.endEmitted = true;
    stream.emit("end");
    if (stream.allowHalfOpen !== false || !stream.writable) return life.sideDone();
    nextTick(() => {
      if (stream.writable && !stream.writableEnded && !stream.destroyed) stream.end();
    });
  }
}
