// A stream of bytes over a socket or a pipe, with no buffering and no events.

import { op_net, op_net_read, op_net_write } from "ext:ops";
import { ECANCELED } from "./errors.ts";
import { getAsyncContext, setAsyncContext } from "../../event_loop/async_context.ts";
import { afterClose } from "../../event_loop/loop.ts";
import { Watcher } from "../../event_loop/reactor.ts";
import { nextTick } from "../../event_loop/ticks.ts";
import { latin1 as latin1Codec, utf8 } from "../../web/encoding/codecs.ts";
import { RawBuffer } from "../buffer/allocate.ts";
import defer * as errors from "./errors.ts";
import type { Chunk, Chunks, Done, Handle, Receiver } from "./handle.ts";
import { type AddressInfo, toAddressInfo } from "./ip.ts";
import { getOption, type Option, setOption, SO_ERROR } from "./options.ts";

export const EAGAIN = -11;
const EINTR = -4;
const EEXIST = -17;
const ENOTSOCK = -88;
const ENOTCONN = -107;
const EINPROGRESS = -115;
const ENOBUFS = -105;
/** A write that was cut short after `n` bytes returns `SHORT - n`. */
const SHORT = -4096;
/** The most entries of `Chunks` that one call looks at, so that a long list takes linear time. */
const WINDOW = 2048;
/** After a read of this size, the next is likely to be long too. */
const BULK = 32 * 1024;

let shared: Uint8Array | undefined;

/** Where the thread reads to. It holds any datagram. */
export const readBuffer = (): Uint8Array => (shared ??= new RawBuffer(64 * 1024));

/** Copies what was lent. A chunk has memory of its own, so that it can be transferred, and shows no other's data. */
export const takeChunk = (bytes: Uint8Array, count: number): Buffer =>
  new RawBuffer(new Uint8Array(bytes.buffer, bytes.byteOffset, count));

/** Takes over a descriptor. Returns whether it is a socket, or a negated error number. */
export function adopt(fd: number): boolean | number {
  // Closing one that another stream or server is using would leave that with a number in new use.
  const probe = new Watcher(fd, () => {});
  try {
    probe.reading = true;
    probe.stop();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).errno === EEXIST) return EEXIST;
  }
  return op_net("adopt", fd);
}

/** A write that waits for room. */
interface Backlog {
  /** Only bytes. Those before `next` have gone. */
  chunks: Chunks;
  next: number;
  /** What is left of each chunk, at its index, which shows if the program has taken its memory away. */
  lengths: number[];
  done: Done;
  context: unknown;
}

export class DescriptorStream implements Handle {
  fd: number;
  declare receiver: Receiver;
  bytesRead = 0;
  bytesWritten = 0;
  readonly isSocket: boolean;
  readonly #watcher: Watcher;
  #ended = false;
  #lastRead = 0;
  #backlog: Backlog | undefined = undefined;
  #connected: ((status: number) => void) | undefined = undefined;

  /** For a non-blocking descriptor that the thread already owns. */
  constructor(fd: number, isSocket = true) {
    this.fd = fd;
    this.isSocket = isSocket;
    this.#watcher = new Watcher(
      fd,
      () => this.#read(),
      () => (this.#connected ? this.#finishConnecting() : this.#writeBacklog()),
    );
  }

  /** Takes over any socket or pipe. It is closed with the stream or the thread, unless it is a standard stream. */
  static adopt(fd: number): DescriptorStream {
    const isSocket = adopt(fd);
    if (typeof isSocket === "boolean") return new DescriptorStream(fd, isSocket);
    if (isSocket === EEXIST) throw errors.brief(EEXIST, "open");
    throw errors.invalidFdType(isSocket === ENOTSOCK ? "FILE" : "UNKNOWN");
  }

  get reading(): boolean {
    return this.#watcher.reading;
  }

  set reading(reading: boolean) {
    if (this.fd < 0 || this.#ended) return;
    try {
      this.#watcher.reading = reading;
    } catch (error) {
      this.receiver.onError(error as Error);
    }
  }

  get referenced(): boolean {
    return this.#watcher.referenced;
  }

  set referenced(referenced: boolean) {
    this.#watcher.referenced = referenced;
  }

  /** Calls `done` later, with 0 or a negated error number, unless the stream is closed first. */
  connect(address: string, port: number | undefined, done: (status: number) => void): void {
    let status = op_net("connect", this.fd, address, port);
    if (status === 0 || status === EINPROGRESS) status = this.#awaitRoom();
    this.#connected = done;
    if (status < 0) nextTick(() => this.#finishConnecting(status));
  }

  #finishConnecting(status = -Math.abs(getOption(this.fd, SO_ERROR))): void {
    const done = this.#connected;
    this.#connected = undefined;
    this.#watcher.writing = false;
    done?.(status);
  }

  #awaitRoom(): number {
    try {
      this.#watcher.writing = true;
      return 0;
    } catch (error) {
      return (error as NodeJS.ErrnoException).errno!;
    }
  }

  #read(): void {
    const { receiver } = this;
    const buffer = receiver.buffer ?? readBuffer();
    // A short read is cheaper to copy than to have had room for. A long one is not.
    const inBulk = this.#lastRead >= BULK && this.isSocket && receiver.keepsData;
    const result = inBulk ? op_net("read", this.fd, buffer.length) : op_net_read(this.fd, this.isSocket, buffer);
    const count = (this.#lastRead = typeof result === "number" ? result : result.byteLength);
    if (count > 0) {
      this.bytesRead += count;
      return typeof result === "number" ? receiver.onData(buffer, count) : receiver.onChunk!(new RawBuffer(result));
    }
    if (count === EAGAIN || count === EINTR) return;
    this.#watcher.reading = false;
    this.#ended = true;
    if (count === 0 && buffer.length > 0) receiver.onEnd();
    else receiver.onError(errors.brief(count || ENOBUFS, "read"));
  }

  write(data: Chunk | Chunks, latin1: boolean, done: Done): void {
    const result = op_net_write(this.fd, this.isSocket, data, latin1);
    if (result >= 0) {
      this.bytesWritten += result;
      return done();
    }
    const status = result > SHORT ? result : this.#awaitRoom();
    if (status < 0) return done(errors.brief(status, "write"));
    const chunks = Array.isArray(data) ? data : [data, latin1];
    const lengths: number[] = [];
    for (let i = 0; i < chunks.length; i += 2) {
      const chunk = chunks[i] as Chunk;
      if (typeof chunk === "string") chunks[i] = (chunks[i + 1] ? latin1Codec : utf8).encode(chunk);
      this.bytesWritten += lengths[i] = (chunks[i] as Uint8Array).length;
    }
    this.#backlog = { chunks, next: 0, lengths, done, context: getAsyncContext() };
    advance(this.#backlog, SHORT - result);
  }

  #writeBacklog(): void {
    const backlog = this.#backlog!;
    const error = this.#writeWindow(backlog);
    if (error === null && backlog.next < backlog.chunks.length) return this.receiver.onProgress();
    this.#backlog = undefined;
    setAsyncContext(backlog.context);
    try {
      backlog.done(error);
    } finally {
      // Only now, as `done` often starts another long write.
      if (this.#backlog === undefined) this.#watcher.writing = false;
    }
  }

  #writeWindow(backlog: Backlog): Error | null {
    const { chunks, lengths, next } = backlog;
    const window = chunks.slice(next, next + WINDOW);
    // Going on would leave a hole in the stream.
    for (let i = 0; i < window.length; i += 2) {
      if ((window[i] as Uint8Array).length < lengths[next + i]) return errors.memoryGone();
    }
    const result = op_net_write(this.fd, this.isSocket, window, false);
    if (result < 0 && result > SHORT) return errors.brief(result, "write");
    advance(backlog, result < 0 ? SHORT - result : result);
    return null;
  }

  shutdown(done: Done): void {
    const status = this.isSocket ? op_net("shutdown", this.fd) : 0;
    // The peer has gone, which reading reports if it matters.
    const error = status < 0 && status !== ENOTCONN ? errors.brief(status, "shutdown") : null;
    inClosePhase(getAsyncContext(), () => done(error));
  }

  /** Gives up the descriptor, without closing it. */
  release(): number {
    const { fd } = this;
    this.#watcher.stop();
    this.fd = -1;
    this.#connected = undefined;
    return fd;
  }

  close(): void {
    if (this.fd < 0) return;
    op_net("close", this.release());
    const backlog = this.#backlog;
    this.#backlog = undefined;
    if (backlog) inClosePhase(backlog.context, () => backlog.done(errors.brief(ECANCELED, "write")));
  }

  localAddress(): AddressInfo | undefined {
    return toAddressInfo(op_net("localAddress", this.fd));
  }

  peerAddress(): AddressInfo | undefined {
    return toAddressInfo(op_net("peerAddress", this.fd));
  }

  setOption(option: Option, value: number | boolean | Uint8Array): number {
    return setOption(this.fd, option, value);
  }
}

/** Drops the next `count` bytes. */
function advance(backlog: Backlog, count: number): void {
  const { chunks } = backlog;
  for (; backlog.next < chunks.length; backlog.next += 2) {
    const chunk = chunks[backlog.next] as Uint8Array;
    if (count < chunk.length) {
      chunks[backlog.next] = chunk.subarray(count);
      return void (backlog.lengths[backlog.next] -= count);
    }
    count -= chunk.length;
  }
}

export function inClosePhase(context: unknown, callback: () => void): void {
  afterClose(() => {
    setAsyncContext(context);
    callback();
  });
}
