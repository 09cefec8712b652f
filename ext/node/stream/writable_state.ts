// The writable side. A write waits in the backlog, is with `_write`, and then has a receipt that is
// owed to its caller. What follows the last write is in ending.ts.

import { Queue } from "../../base/queue.ts";
import { nextTick } from "../../event_loop/ticks.ts";
import defer * as buffers from "../buffer/buffer.ts";
import { asBuffer, invalidChunk, validateEncoding } from "./chunks.ts";
import { Ending, ENDING, FINALIZING, FINISHED, OPEN, SEALED } from "./ending.ts";
import defer * as errors from "./errors.ts";
import type { Life } from "./life.ts";
import { type Options, Side, type SideOptions } from "./side.ts";
import type { Callback, StreamLike } from "./stream.ts";

interface Write {
  chunk: any;
  encoding: string | undefined;
  callback: Callback;
}

/** For `count` writes in a row that have one callback, so that a loop of writes costs one tick. */
interface Receipt {
  callback: Callback;
  count: number;
}

const OWN_OPTIONS: SideOptions = { objectMode: "writableObjectMode", highWaterMark: "writableHighWaterMark" };

export const noCallback: Callback = () => {};

/** A stream's `_writableState`. Its flags have the names and meanings that packages rely on. */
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
  /** The writes that have been accepted, and whose callers have not been answered. */
  pendingcb = 0;
  stage = OPEN;

  // Views of `stage`, defined below.
  declare ending: boolean;
  declare ended: boolean;
  declare finalCalled: boolean;
  declare prefinished: boolean;
  declare finished: boolean;

  readonly #stream: StreamLike;
  readonly #backlog = new Queue<Write>();
  #pumping = false;
  // Of the write under way.
  #callback = noCallback;
  #weight = 0;
  /** The latest, until its tick. */
  #receipt: Receipt | undefined = undefined;
  #ending: Ending | undefined = undefined;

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
    return this.stage === FINISHED || this.writable === false;
  }

  /** No write is under way or waiting. */
  get idle(): boolean {
    return !this.writing && this.#backlog.size === 0;
  }

  /** Whether the write under way has a callback of its own. */
  get awaited(): boolean {
    return this.#callback !== noCallback;
  }

  /** All is written, and "finish" is on its way. */
  get finishing(): boolean {
    return this.stage > ENDING && this.stage < FINISHED && this.life.healthy;
  }

  get bufferedRequestCount(): number {
    return this.#backlog.size;
  }

  get buffered(): Write[] {
    return this.getBuffer();
  }

  getBuffer(): Write[] {
    return this.#backlog.toArray();
  }

  start(): void {
    this.#pump();
    this.#ending?.advance(true);
  }

  reopen(): void {
    this.stage = this.writable === false ? FINISHED : OPEN;
  }

  /** Returns whether there is room for more, or the error if the stream takes no more writes. */
  write(chunk: any, encoding: string | undefined, callback: Callback): boolean | Error {
    if (chunk === null) throw errors.nullValue();
    if (!this.objectMode) {
      if (encoding && encoding !== "buffer") validateEncoding(encoding);
      chunk = ArrayBuffer.isView(chunk) ? asBuffer(chunk) : this.#fromText(chunk, (encoding ||= this.defaultEncoding));
      if (typeof chunk !== "string") encoding = "buffer";
    }
    const { life } = this;
    if (this.stage !== OPEN || life.destroyed) return this.#refuse(callback);
    const weight = this.weigh(chunk);
    this.length += weight;
    this.pendingcb++;
    if (this.#ready() && !life.errored) this.#send(chunk, weight, encoding, callback);
    else this.#backlog.push({ chunk, encoding, callback });
    if (this.hasRoom) return life.healthy;
    this.needDrain = true;
    return false;
  }

  uncork(): void {
    if (this.corked > 0 && --this.corked === 0) this.#pump();
  }

  /** `refusal` is the error of a last chunk that was not accepted. */
  end(callback: Callback | undefined, refusal: Error | undefined): void {
    if (this.corked > 0) {
      this.corked = 1;
      this.#stream.uncork();
    }
    const ending = (this.#ending ??= new Ending(this));
    if (!refusal && this.stage === OPEN && this.life.healthy) {
      this.stage = ENDING;
      ending.advance();
    } else if (callback) {
      refusal ??= this.#whyTooLate();
    }
    if (!callback) return;
    const error = refusal ?? this.life.errored;
    if (error) nextTick(callback, error);
    else ending.whenSettled(callback);
  }

  /** The stream is being destroyed. */
  abandon(): void {
    if (this.#backlog.size > 0 || this.#ending?.awaited) nextTick(() => this.#rejectBacklog());
  }

  /** The callback that `_write` and `_writev` are given. A caller is never answered before `write` returns. */
  readonly onwrite = (error?: unknown): void => {
    if (!this.writing) return this.life.fail(errors.multipleCallback());
    const { sync } = this;
    const callback = this.#callback;
    this.writing = false;
    this.#callback = noCallback;
    this.length -= this.#weight;
    if (error) return this.#fail(error, callback, sync);
    if (this.#backlog.size > 0) this.#pump();
    if (sync) this.#owe(callback);
    else this.#answer(callback, 1);
  };

  #fromText(chunk: unknown, encoding: string): Buffer | string {
    if (typeof chunk !== "string") throw invalidChunk(chunk);
    if (encoding === "buffer") throw errors.unknownEncoding(encoding);
    return this.decodeStrings ? buffers.Buffer.from(chunk, encoding as BufferEncoding) : chunk;
  }

  #refuse(callback: Callback): Error {
    const error = this.stage === OPEN ? errors.destroyed("write") : errors.writeAfterEnd();
    nextTick(callback, error);
    this.life.fail(error, true);
    return error;
  }

  #whyTooLate(): Error | undefined {
    if (this.stage === FINISHED) return errors.alreadyFinished("end");
    return this.life.destroyed ? errors.destroyed("end") : undefined;
  }

  /** Whether `_write` can be given a chunk now. */
  #ready(): boolean {
    return !this.writing && this.corked === 0 && this.life.constructed && !this.life.destroyed;
  }

  /** Works off the backlog. Writes that complete at once go round this loop, and do not nest. */
  #pump(): void {
    if (this.#pumping) return;
    this.#pumping = true;
    const backlog = this.#backlog;
    while (backlog.size > 0 && this.#ready()) {
      if (backlog.size > 1 && this.#stream._writev) {
        this.#sendBatch(backlog.shiftAll());
      } else {
        const { chunk, encoding, callback } = backlog.shift();
        this.#send(chunk, this.weigh(chunk), encoding, callback);
      }
    }
    this.#pumping = false;
  }

  #begin(weight: number, callback: Callback): void {
    this.#weight = weight;
    this.#callback = callback;
    this.writing = this.sync = true;
  }

  #send(chunk: unknown, weight: number, encoding: string | undefined, callback: Callback): void {
    this.#begin(weight, callback);
    this.#stream._write(chunk, encoding, this.onwrite);
    this.sync = false;
  }

  /** From here on, the batch counts as one write. */
  #sendBatch(writes: Write[]): void {
    // Taken now, since `_writev` may change its argument.
    const callbacks = writes.map((write) => write.callback).filter((callback) => callback !== noCallback);
    const allBuffers = writes.every((write) => write.encoding === "buffer");
    this.pendingcb -= writes.length - 1;
    this.#begin(this.length, callbacks.length === 0 ? noCallback : (error) => callbacks.forEach((call) => call(error)));
    this.#stream._writev(Object.assign(writes, { allBuffers }), this.onwrite);
    this.sync = false;
  }

  #drained(): boolean {
    return this.needDrain && this.length === 0;
  }

  /** A write that nobody waits to hear of needs no receipt. */
  #owe(callback: Callback): void {
    if (this.#receipt?.callback === callback) {
      this.#receipt.count++;
    } else if (callback === noCallback && !this.#drained() && !this.life.destroyed) {
      this.pendingcb--;
      this.#ending?.advance();
    } else {
      nextTick(WritableState.#redeem, this, (this.#receipt = { callback, count: 1 }));
    }
  }

  static #redeem(state: WritableState, receipt: Receipt): void {
    state.#receipt = undefined;
    state.#answer(receipt.callback, receipt.count);
  }

  #answer(callback: Callback, count: number): void {
    if (this.#drained() && this.stage === OPEN && !this.life.destroyed) {
      this.needDrain = false;
      this.#stream.emit("drain");
    }
    for (; count > 0; count--) {
      this.pendingcb--;
      callback(null);
    }
    if (this.life.destroyed) this.#rejectBacklog();
    else this.#ending?.advance();
  }

  /** Callers hear of an error in the order of their calls, and the stream's listeners last. */
  #fail(error: unknown, callback: Callback, later: boolean): void {
    this.life.record(error);
    const report = () => {
      this.pendingcb--;
      callback(error);
      this.#rejectBacklog();
      this.life.fail(error);
    };
    if (later) nextTick(report);
    else report();
  }

  /** Fails the waiting writes and the callbacks of `end`, but not ahead of a write under way. */
  #rejectBacklog(): void {
    if (this.writing) return;
    const reason = (call: string) => this.life.errored ?? errors.destroyed(call);
    for (const { chunk, callback } of this.#backlog.shiftAll()) {
      this.length -= this.weigh(chunk);
      this.pendingcb--;
      if (callback !== noCallback) callback(reason("write"));
    }
    if (this.#ending?.awaited) this.#ending.settle(reason("end"));
  }
}

const MILESTONES = { ending: ENDING, ended: ENDING, finalCalled: FINALIZING, prefinished: SEALED, finished: FINISHED };

for (const [name, stage] of Object.entries(MILESTONES)) {
  Object.defineProperty(WritableState.prototype, name, {
    get(this: WritableState) {
      return this.stage >= stage;
    },
    set(this: WritableState, reached: boolean) {
      this.stage = reached ? Math.max(this.stage, stage) : Math.min(this.stage, stage - 1);
    },
    configurable: true,
  });
}
