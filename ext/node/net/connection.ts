// The inside of a `net.Socket`, between its stream and its handle.

import type * as Node from "node:net";
import { codedError } from "../../base/errors.ts";
import { getAsyncContext } from "../../event_loop/async_context.ts";
import { nextTick } from "../../event_loop/ticks.ts";
import { setTimeout, type Timeout } from "../../event_loop/timers.ts";
import { codecFor, latin1, utf8 } from "../../web/encoding/codecs.ts";
import type { Duplex } from "../stream/duplex.ts";
import type { BlockList } from "./block_list.ts";
import { type DescriptorStream, inClosePhase, takeChunk } from "./descriptor_stream.ts";
import defer * as errors from "./errors.ts";
import type { Chunk, Chunks, Done, Handle, Receiver } from "./handle.ts";
import type { AddressInfo } from "./ip.ts";
import * as options from "./options.ts";

export const CONNECTION = Symbol("connection");

export interface Socket
  extends Pick<Duplex, "_readableState" | "_writableState">, Omit<Node.Socket, "connecting" | "server" | "timeout"> {
  [CONNECTION]: Connection;
  _handle: Handle | null;
  connecting: boolean;
  timeout: number | undefined;
  server: unknown;
  _server: unknown;
  _onTimeout(): void;
  _undestroy(): void;
}

export interface Write {
  chunk: Chunk;
  encoding: string;
}

/** Takes data in place of the stream. The first `count` of `bytes` are lent until it returns; false stops the flow. */
export type Sink = (bytes: Uint8Array, count: number) => unknown;

/** Longer text is encoded first, as it is unlikely to go in one write. */
const LONG_TEXT = 64 * 1024;

export class Connection implements Receiver {
  buffer: Uint8Array | undefined = undefined;
  /** While there is one, `pause` and `resume` act on the handle at once. */
  sink: Sink | undefined = undefined;
  /** Called once, as the socket is destroyed. */
  onDestroy: (() => void) | undefined = undefined;
  /** What the option `handle` reserved, until it connects. */
  bound: DescriptorStream | undefined = undefined;
  /** The socket is to close with a reset. */
  resets = false;
  /** Counts calls of `connect` and `destroy`, so that an attempt can tell that it is no longer wanted. */
  generation = 0;

  // Settings, which a handle is given when it comes.
  referenced = true;
  noDelay = false;
  /** Seconds of silence before the first probe, 0 for the system's default, or -1 for no probes. */
  keepAlive = -1;
  typeOfService: number | undefined = undefined;
  /** The addresses that it must not connect to. */
  blockList: BlockList | undefined = undefined;

  readonly socket: Socket;
  #timer: Timeout | undefined = undefined;
  #wantsData = false;
  /** The write or the shutdown that waits for the connection. */
  #early: { data: Chunk | Chunks | null; latin1: boolean; done: Done } | undefined = undefined;
  #local: AddressInfo | undefined = undefined;
  #peer: AddressInfo | undefined = undefined;
  // Of the last handle, once it has closed.
  #bytesRead = 0;
  #bytesWritten = 0;

  constructor(socket: Socket) {
    this.socket = socket;
  }

  /** Gives the socket its handle. If it is `connecting`, nothing flows until `established`. */
  attach(handle: Handle): void {
    this.socket._handle = handle;
    handle.receiver = this;
    if (!this.referenced) handle.referenced = false;
    this.#local = this.#peer = undefined;
    if (this.noDelay) this.applyNoDelay();
    if (this.keepAlive >= 0) this.applyKeepAlive();
    if (this.typeOfService !== undefined) this.applyTypeOfService();
    if (this.#wantsData) this.setReading(true);
  }

  /** Lets go of the handle without closing it, as when it is sent to another process. */
  detach(): void {
    this.setReading(false);
    this.setTimeout(0);
    this.socket._handle = null;
    const { onDestroy } = this;
    this.onDestroy = undefined;
    onDestroy?.();
  }

  /** Ends the state of `connecting`, and lets data flow. */
  established(): void {
    const socket = this.socket;
    socket.connecting = false;
    this.#local = undefined;
    this.touch();
    socket.emit("connect");
    socket.emit("ready");
    if (this.#wantsData) this.setReading(true);
    else if (socket.readable && !socket.isPaused()) socket.read(0);
  }

  applyNoDelay(): void {
    this.socket._handle?.setOption(options.TCP_NODELAY, this.noDelay);
  }

  applyKeepAlive(): void {
    const handle = this.socket._handle;
    if (!handle || handle.setOption(options.SO_KEEPALIVE, this.keepAlive >= 0) < 0 || this.keepAlive <= 0) return;
    handle.setOption(options.TCP_KEEPIDLE, this.keepAlive);
    handle.setOption(options.TCP_KEEPINTVL, 1);
    handle.setOption(options.TCP_KEEPCNT, 10);
  }

  applyTypeOfService(): void {
    // Only those that suit the socket's family take effect.
    for (const option of [options.IP_TOS, options.IPV6_TCLASS]) {
      this.socket._handle?.setOption(option, this.typeOfService!);
    }
  }

  get local(): AddressInfo | undefined {
    return this.socket._handle ? (this.#local ??= this.socket._handle.localAddress()) : undefined;
  }

  get peer(): AddressInfo | undefined {
    return this.socket.connecting ? undefined : (this.#peer ??= this.socket._handle?.peerAddress());
  }

  get bytesRead(): number {
    return this.socket._handle?.bytesRead ?? this.#bytesRead;
  }

  /** What has been given to the handle. */
  get bytesDispatched(): number {
    return this.socket._handle?.bytesWritten ?? this.#bytesWritten;
  }

  get bytesWritten(): number {
    const { data = null, latin1: isLatin1 = false } = this.#early ?? {};
    const early = data === null ? [] : Array.isArray(data) ? data : [data, isLatin1];
    const chunks = early.concat(toChunks(this.socket._writableState.getBuffer() as Write[]));
    let total = this.bytesDispatched;
    for (let i = 0; i < chunks.length; i += 2) {
      const chunk = chunks[i] as Chunk;
      total += typeof chunk === "string" && !chunks[i + 1] ? utf8.byteLength(chunk) : chunk.length;
    }
    return total;
  }

  /** 0 is for none. */
  setTimeout(delay: number): void {
    if (this.#timer?._idleTimeout === delay) return this.touch();
    this.#timer?.close();
    this.#timer = delay === 0 ? undefined : setTimeout(timeOut, delay, this.socket).unref();
  }

  /** Notes that the socket is not idle. */
  touch(): void {
    this.#timer?.refresh();
  }

  setReading(wanted: boolean): void {
    this.#wantsData = wanted;
    const socket = this.socket;
    if (socket._handle && !socket.connecting) socket._handle.reading = wanted;
  }

  onData(bytes: Uint8Array, count: number): void {
    if (!this.sink) return this.onChunk(takeChunk(bytes, count));
    this.touch();
    if (this.sink(bytes, count) === false) this.setReading(false);
  }

  get keepsData(): boolean {
    return !this.sink;
  }

  onChunk(chunk: Buffer): void {
    this.touch();
    if (!this.socket.push(chunk)) this.setReading(false);
  }

  onEnd(): void {
    this.socket.push(null);
    this.socket.read(0);
  }

  onError(error: Error): void {
    this.socket.destroy(error);
  }

  onProgress(): void {
    this.touch();
  }

  write(chunk: Chunk, encoding: string, done: Done): void {
    this.#send(toChunk(chunk, encoding), encoding === "latin1", done);
  }

  writev(writes: Write[], done: Done): void {
    this.#send(toChunks(writes), false, done);
  }

  #send(data: Chunk | Chunks, isLatin1: boolean, done: Done): void {
    const { _handle: handle, connecting } = this.socket;
    if (connecting) return this.#postpone(data, isLatin1, done);
    if (!handle) return done(errors.socketClosed());
    this.touch();
    handle.write(data, isLatin1, done);
  }

  shutdown(done: Done): void {
    const { _handle: handle, connecting } = this.socket;
    if (connecting) this.#postpone(null, false, done);
    else if (handle) handle.shutdown(done);
    else done();
  }

  /** It takes its turn among the listeners of "connect". */
  #postpone(data: Chunk | Chunks | null, isLatin1: boolean, done: Done): void {
    const early = (this.#early = { data, latin1: isLatin1, done });
    this.socket.once("connect", () => {
      if (this.#early !== early) return;
      this.#early = undefined;
      if (data === null) this.shutdown(done);
      else this.#send(data, isLatin1, done);
    });
  }

  destroy(error: Error | null, done: Done): void {
    const socket = this.socket;
    const handle = socket._handle;
    const early = this.#early;
    const emitClose = () => {
      if (early?.data) early.done(closedEarly());
      socket.emit("close", error !== null);
    };
    const wasOpen = handle !== null || socket.connecting;
    this.generation++;
    this.#early = undefined;
    this.#wantsData = socket.connecting = false;
    this.#timer?.close();
    this.#timer = undefined;
    this.bound?.close();
    this.bound = undefined;
    if (handle) {
      this.#bytesRead = handle.bytesRead;
      this.#bytesWritten = handle.bytesWritten;
      if (this.resets) handle.setOption(options.SO_LINGER, new Uint8Array(Int32Array.of(1, 0).buffer));
      this.resets = false;
      socket._handle = null;
      handle.close();
    }
    done(error);
    if (wasOpen) inClosePhase(getAsyncContext(), emitClose);
    else nextTick(emitClose);
    const { onDestroy } = this;
    this.onDestroy = undefined;
    onDestroy?.();
  }
}

function timeOut(socket: Socket): void {
  socket._onTimeout();
}

function closedEarly(): Error {
  const message = "Socket closed before the connection was established";
  return codedError(Error, "ERR_SOCKET_CLOSED_BEFORE_CONNECTION", message);
}

/** Text stays text if a handle can take it so. */
function toChunk(chunk: Chunk, encoding: string): Chunk {
  if (typeof chunk !== "string") return chunk;
  const codec = codecFor(encoding);
  return chunk.length <= LONG_TEXT && (codec === utf8 || encoding === latin1.name) ? chunk : codec.encode(chunk);
}

function toChunks(writes: Write[]): Chunks {
  const chunks: Chunks = [];
  for (const { chunk, encoding } of writes) chunks.push(toChunk(chunk, encoding), encoding === "latin1");
  return chunks;
}
