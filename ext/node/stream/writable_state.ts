// The writable side: hands chunks to `_write` one at a time, queues the rest, and finishes.

import { Queue } from "../../base/queue.ts";
import { nextTick } from "../../event_loop/ticks.ts";
import defer * as buffers from "../buffer/buffer.ts";
import { asBuffer, invalidChunk, validateEncoding } from "./chunks.ts";
import defer * as errors from "./errors.ts";
import type { Life } from "./life.ts";
import { type Options, Side, type SideOptions } from "./side.ts";
import type { Callback, StreamLike } from "./stream.ts";

interface Write {
  chunk: any;
  encoding: string | undefined;
  callback: Callback;
}

/** Consecutive writes that completed at once and have the same callback. One tick answers them all. */
interface Run {
  callback: Callback;
  count: number;
}

const OWN_OPTIONS: SideOptions = { objectMode: "writableObjectMode", highWaterMark: "writableHighWaterMark" };

export const noCallback: Callback = () => {};

/** A stream's `_writableState`. Its public fields have the names under which packages read them. */
export class WritableState extends Side {
  /** False for a side that was turned off. */
  writable: boolean | undefined = undefined;
  decodeStrings: boolean;
  corked = 0;
  /** `write` has returned false, so "drain" is owed. */
  needDrain = false;
  /** `_write` has not yet called back. */
  writing = false;
  /** `_write` has not yet returned. */
  sync = false;
  /** The writes, and the steps of finishing, that have not been answered. */
  pendingcb = 0;

  // The steps to the end, in order.
  ending = false;
  ended = false;
  finalCalled = false;
  prefinished = false;
  finished = false;

  readonly #stream: StreamLike;
  readonly #waiting = new Queue<Write>();
  #flushing = false;
  // Of the write under way.
  #callback = noCallback;
  #size = 0;
  #run: Run | undefined = undefined;
  #endCallbacks: Callback[] | undefined = undefined;

  constructor(life: Life, options: Options, duplex: boolean) {
    super(life, options, duplex ? OWN_OPTIONS : undefined);
    life.writable = this;
    const stream = (this.#stream = life.stream);
    this.decodeStrings = options.decodeStrings !== false;
    if (typeof options.write === "function") stream._write = options.write;
    if (typeof options.writev === "function") stream._writev = options.writev;
    if (typeof options.final === "function") stream._final = options.final;
    if (duplex && options.writable === false) {
      this.writable = false;
      this.reopen();
    }
  }

  get done(): boolean {
    return this.finished || this.writable === false;
  }

  /** Whether the write under way has a callback of its own. */
  get awaited(): boolean {
    return this.#callback !== noCallback;
  }

  get bufferedRequestCount(): number {
    return this.#waiting.size;
  }

  get buffered(): Write[] {
    return this.getBuffer();
  }

  getBuffer(): Write[] {
    return this.#waiting.toArray();
  }

  start(): void {
    if (!this.writing) this.#flush();
    this.#advance(false);
  }

  reopen(): void {
    this.finalCalled = this.prefinished = false;
    this.ending = this.ended = this.finished = this.writable === false;
  }

  /** Returns whether there is room for more, or the error if the stream takes no more writes. */
  write(chunk: any, encoding: string | undefined, callback: Callback): boolean | Error {
    if (chunk === null) throw errors.nullValue();
    if (!this.objectMode) {
      if (!encoding) encoding = this.defaultEncoding;
      else if (encoding !== "buffer") validateEncoding(encoding);
      if (typeof chunk !== "string") {
        if (!ArrayBuffer.isView(chunk)) throw invalidChunk(chunk);
        chunk = asBuffer(chunk);
        encoding = "buffer";
      } else if (encoding === "buffer") {
        throw errors.unknownEncoding(encoding);
      } else if (this.decodeStrings) {
        chunk = buffers.Buffer.from(chunk, encoding as BufferEncoding);
        encoding = "buffer";
      }
    }
    const { life } = this;
    if (this.ending || life.destroyed) return this.#refuse(callback);

    const size = this.objectMode ? 1 : chunk.length;
    this.length += size;
    this.pendingcb++;
    if (this.writing || this.corked > 0 || life.errored || !life.constructed) {
      this.#waiting.push({ chunk, encoding, callback });
    } else {
      this.#send(chunk, encoding, size, callback);
    }
    if (this.length < this.highWaterMark || this.length === 0) return life.healthy;
    this.needDrain = true;
    return false;
  }

  #refuse(callback: Callback): Error {
    const error = this.ending ? errors.writeAfterEnd() : errors.destroyed("write");
    nextTick(callback, error);
    this.life.fail(error, true);
    return error;
  }

  uncork(): void {
    if (this.corked === 0) return;
    this.corked--;
    if (!this.writing) this.#flush();
  }

  #begin(size: number, callback: Callback): void {
    this.#size = size;
    this.#callback = callback;
    this.writing = this.sync = true;
  }

  #send(chunk: unknown, encoding: string | undefined, size: number, callback: Callback): void {
    this.#begin(size, callback);
    if (this.life.destroyed) this.onwrite(errors.destroyed("write"));
    else this.#stream._write(chunk, encoding, this.onwrite);
    this.sync = false;
  }

  /** Sends all that waits to `_writev`, as one write. */
  #sendBatch(): void {
    const writes = this.#waiting.shiftAll();
    // Taken now, since `_writev` may change its argument.
    const callbacks = writes.map((write) => write.callback).filter((callback) => callback !== noCallback);
    const allBuffers = writes.every((write) => write.encoding === "buffer");
    this.pendingcb -= writes.length - 1;
    this.#begin(this.length, callbacks.length === 0 ? noCallback : (error) => callbacks.forEach((call) => call(error)));
    this.#stream._writev(Object.assign(writes, { allBuffers }), this.onwrite);
    this.sync = false;
  }

  /** Sends what waits, for as long as `_write` completes at once. */
  #flush(): void {
    const waiting = this.#waiting;
    if (waiting.size === 0 || this.#flushing || this.corked > 0) return;
    if (this.life.destroyed || !this.life.constructed) return;
    this.#flushing = true;
    if (waiting.size > 1 && this.#stream._writev) {
      this.#sendBatch();
    } else {
      while (waiting.size > 0 && !this.writing) {
        const { chunk, encoding, callback } = waiting.shift();
        this.#send(chunk, encoding, this.objectMode ? 1 : chunk.length, callback);
      }
    }
    this.#flushing = false;
  }

  /** The callback that `_write` and `_writev` are given. */
  readonly onwrite = (error?: unknown): void => {
    if (!this.writing) return this.life.fail(errors.multipleCallback());
    const { sync } = this;
    const callback = this.#callback;
    this.writing = false;
    this.#callback = noCallback;
    this.length -= this.#size;
    if (error) return this.#writeFailed(error, callback, sync);
    this.#flush();
    if (sync) this.#answerLater(callback);
    else this.#answer(callback, 1);
  };

  #writeFailed(error: unknown, callback: Callback, sync: boolean): void {
    this.life.record(error);
    const report = () => {
      this.pendingcb--;
      callback(error);
      this.#rejectWaiting();
      this.life.fail(error);
    };
    if (sync) nextTick(report);
    else report();
  }

  /** A write's callback never runs before `write` returns. */
  #answerLater(callback: Callback): void {
    if (this.#run?.callback === callback) {
      this.#run.count++;
    } else if (callback !== noCallback || this.life.destroyed || (this.needDrain && this.length === 0)) {
      nextTick(WritableState.#answerRun, this, (this.#run = { callback, count: 1 }));
    } else {
      this.pendingcb--;
      this.#advance(true);
    }
  }

  static #answerRun(state: WritableState, run: Run): void {
    state.#run = undefined;
    state.#answer(run.callback, run.count);
  }

  #answer(callback: Callback, count: number): void {
    const { life } = this;
    if (this.needDrain && this.length === 0 && !this.ending && !life.destroyed) {
      this.needDrain = false;
      this.#stream.emit("drain");
    }
    for (; count > 0; count--) {
      this.pendingcb--;
      callback(null);
    }
    if (life.destroyed) this.#rejectWaiting();
    this.#advance(true);
  }

  /** The stream is being destroyed. */
  abandon(): void {
    if (this.#waiting.size > 0 || this.#endCallbacks) nextTick(() => this.#rejectWaiting());
  }

  /** Fails the queued writes and the callbacks of `end`, but not ahead of a write under way. */
  #rejectWaiting(): void {
    if (this.writing) return;
    for (const { chunk, callback } of this.#waiting.shiftAll()) {
      this.length -= this.objectMode ? 1 : chunk.length;
      if (callback !== noCallback) callback(this.life.errored ?? errors.destroyed("write"));
    }
    if (this.#endCallbacks) this.#answerEnd(this.life.errored ?? errors.destroyed("end"));
  }

  /** `refusal` is the error of a last chunk that was not accepted. */
  end(callback: Callback | undefined, refusal: Error | undefined): void {
    const { life } = this;
    if (this.corked > 0) {
      this.corked = 1;
      this.#stream.uncork();
    }
    const first = !refusal && !this.ending && life.healthy;
    if (first) {
      this.ending = true;
      this.#advance(true);
      this.ended = true;
    }
    if (!callback) return;
    if (!first && this.finished) refusal ??= errors.alreadyFinished("end");
    else if (!first && life.destroyed) refusal ??= errors.destroyed("end");
    const error = refusal ?? life.errored;
    if (error || this.finished) nextTick(callback, error);
    else (this.#endCallbacks ??= []).push(callback);
  }

  #answerEnd(error: unknown): void {
    const callbacks = this.#endCallbacks;
    this.#endCallbacks = undefined;
    callbacks?.forEach((callback) => callback(error));
  }

  #mayFinish(): boolean {
    if (!this.ending || this.finished || this.writing || this.length > 0 || this.#waiting.size > 0) return false;
    const { life } = this;
    return life.constructed && life.healthy && !life.errorEmitted && !life.closeEmitted;
  }

  /** Takes the next step to "finish", if all is written. `later` puts the event in a tick of its own. */
  #advance(later: boolean): void {
    if (!this.#mayFinish()) return;
    if (!this.prefinished && !this.finalCalled) {
      this.finalCalled = true;
      if (typeof this.#stream._final === "function") this.#callFinal();
      else this.#prefinish();
    }
    if (this.pendingcb > 0) return;
    this.pendingcb++;
    if (!later) return this.#finish();
    nextTick(() => (this.#mayFinish() ? this.#finish() : this.pendingcb--));
  }

  #callFinal(): void {
    let returned = false;
    const callback = (error: unknown) => {
      if (this.prefinished) return this.life.fail(error ?? errors.multipleCallback());
      this.pendingcb--;
      if (error) {
        this.#answerEnd(error);
        this.life.fail(error, !returned);
      } else if (this.#mayFinish()) {
        this.#prefinish();
        this.pendingcb++;
        nextTick(() => this.#finish());
      }
    };
    this.pendingcb++;
    try {
      this.#stream._final(callback);
    } catch (error) {
      callback(error);
    }
    returned = true;
  }

  #prefinish(): void {
    this.prefinished = true;
    this.#stream.emit("prefinish");
  }

  #finish(): void {
    this.pendingcb--;
    this.finished = true;
    this.#answerEnd(null);
    this.#stream.emit("finish");
    this.life.sideDone();
  }
}
