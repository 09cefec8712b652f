// Puts an outgoing message on its socket, in as few writes as it can, or holds it until it has one.

import { invalidArgType } from "../../base/errors.ts";
import { nextTick } from "../../event_loop/ticks.ts";
import { utf8 } from "../../web/encoding/codecs.ts";
import { Buffer } from "../buffer/buffer.ts";
import defer * as streamErrors from "../stream/errors.ts";
import { getDefaultHighWaterMark } from "../stream/side.ts";
import type { Callback, StreamLike } from "../stream/stream.ts";
import defer * as errors from "./errors.ts";
import { forEachField, Head } from "./head.ts";
import type { Intake } from "./incoming.ts";
import type { OutgoingMessage } from "./outgoing.ts";

type Chunk = string | Uint8Array;

/** A write that waits for a socket. `null` stands for the head, which an agent may yet rewrite. */
interface Piece {
  data: Chunk | null;
  encoding: string | undefined;
  callback: Callback | undefined;
}

/** The connection or the exchange that a message is part of. */
export interface Carrier {
  /** The bytes that wait for a socket grew, or shrank, by `change`. */
  onHeld(change: number): void;
  /** All has been written. This emits "finish". */
  onSent(sender: Sender): void;
}

/** Text up to this length is copied next to its framing. More is cheaper to write by itself. */
const MAX_JOINED = 16 * 1024;

function checkChunk(chunk: unknown): asserts chunk is Chunk {
  if (typeof chunk === "string" || chunk instanceof Uint8Array) return;
  if (chunk === null) throw streamErrors.nullValue();
  // One from another realm.
  if (ArrayBuffer.isView(chunk) && (chunk as Uint8Array)[Symbol.toStringTag] === "Uint8Array") return;
  throw invalidArgType("chunk", ["string", "Buffer", "Uint8Array"], chunk);
}

const isUtf8 = (encoding: unknown): boolean => !encoding || encoding === "utf8" || encoding === "utf-8";

export class Sender {
  readonly message: OutgoingMessage;
  carrier: Carrier | undefined = undefined;
  /** Of the request that a response answers. */
  answers: Intake | undefined = undefined;
  isRequest = false;
  lenient = false;
  refusesNeedlessBody = false;
  highWaterMark: number | undefined = undefined;

  // For the head.
  /** Each name and value, by the name in lower case. */
  fields: Map<string, [name: string, value: any]> | undefined = undefined;
  /** The keys whose values go on one line. */
  joined: Set<string> | undefined = undefined;
  /** The roles of the fields that the program removed, which are not to be added. */
  removed = 0;
  keepAliveLines = "";
  hasBody = true;
  /** Of the body, or -1. */
  length = -1;
  trailers = "";

  // Progress.
  headSent = false;
  held: Piece[] | undefined = undefined;
  heldSize = 0;
  corked = 0;
  needDrain = false;
  flushed = false;
  closed = false;
  errored: unknown = null;
  #written = 0;
  /** The socket that is corked until the next tick, so that the writes of this one go out together. */
  #batching: StreamLike = undefined;
  #endCallbacks: Callback[] | undefined = undefined;

  constructor(message: OutgoingMessage) {
    this.message = message;
  }

  /** `given` are fields in place of those that were set. */
  writeHead(firstLine: string, given?: unknown): void {
    const head = new Head(this, firstLine);
    if (given) forEachField(given, Head.addUnchecked, head);
    else if (this.fields !== undefined) for (const [key, field] of this.fields) head.add(key, field[0], field[1]);
    this.message._header = head.complete();
    if (head.urgent) this.send("", "latin1", undefined);
  }

  write(chunk: unknown, encoding: string | undefined, callback: Callback | undefined): boolean {
    checkChunk(chunk);
    const { message } = this;
    if (message.finished) return this.#refuse(streamErrors.writeAfterEnd(), callback);
    if (message.destroyed) return this.#refuse(streamErrors.destroyed("write"), callback);
    if (this.#batching === undefined && this.#ownsSocket()) {
      (this.#batching = message.socket).cork();
      nextTick(Sender.#endBatch, this);
    }
    const hasRoom = this.#sendBody(chunk, encoding, false, callback);
    this.needDrain ||= !hasRoom;
    return hasRoom;
  }

  static #endBatch(sender: Sender): void {
    const socket = sender.#batching;
    sender.#batching = undefined;
    socket?.uncork();
  }

  #refuse(error: Error, callback: Callback | undefined): false {
    const { message } = this;
    const quiet = message.destroyed;
    nextTick(() => {
      callback?.(error);
      if (!quiet && !this.closed) message.emit("error", error);
    });
    return false;
  }

  end(chunk: unknown, encoding: string | undefined, callback: Callback | undefined): void {
    const { message } = this;
    if (message.finished) {
      if (chunk) this.#refuse(streamErrors.writeAfterEnd(), callback);
      else if (this.flushed) callback?.(streamErrors.alreadyFinished("end"));
      else if (callback) this.#afterEnd(callback);
      return;
    }
    if (chunk) checkChunk(chunk);
    this.#sendBody((chunk as Chunk) || "", encoding, true, (error) => error || this.#sent());
    if (callback) this.#afterEnd(callback);
    message.finished = true;
    Sender.#endBatch(this);
    while (this.corked > 0) message.uncork();
    if (this.held === undefined && message.socket) message.emit("prefinish");
  }

  #afterEnd(callback: Callback): void {
    if (this.closed) nextTick(callback, this.errored ?? streamErrors.destroyed("end"));
    else (this.#endCallbacks ??= []).push(callback);
  }

  #sent(): void {
    if (this.closed || this.flushed) return;
    this.flushed = true;
    if (this.carrier === undefined) this.emitFinish();
    else this.carrier.onSent(this);
  }

  emitFinish(): void {
    this.message.emit("finish");
    this.#answerEnd(null);
  }

  #answerEnd(error: unknown): void {
    const callbacks = this.#endCallbacks;
    this.#endCallbacks = undefined;
    if (callbacks !== undefined) for (const callback of callbacks) Reflect.apply(callback, this.message, [error]);
  }

  /** Nothing more will happen to the message. */
  close(): void {
    if (this.closed) return;
    this.closed = this.message.destroyed = true;
    if (this.held !== undefined || this.#endCallbacks !== undefined) {
      const error = this.errored ?? streamErrors.destroyed("write");
      for (const piece of this.#takeHeld()) piece.callback?.(error);
      this.#answerEnd(error);
    }
    this.message.emit("close");
  }

  #sendBody(chunk: Chunk, encoding: string | undefined, last: boolean, callback: Callback | undefined): boolean {
    const { message } = this;
    if (typeof chunk === "string" && !isUtf8(encoding)) chunk = Buffer.from(chunk, encoding as BufferEncoding);
    const size = typeof chunk === "string" ? utf8.byteLength(chunk) : chunk.length;
    if (!message._header) {
      if (last) this.length = size;
      message._implicitHeader();
    }
    if (!this.hasBody) {
      if (this.refusesNeedlessBody && (size > 0 || !last)) throw errors.bodyNotAllowed();
      if (!last && callback) nextTick(callback);
      return !last || this.send("", "latin1", callback);
    }
    if (message.strictContentLength && this.length >= 0 && !message.chunkedEncoding) {
      const total = this.#written + size;
      if (last ? total !== this.length : total > this.length) throw errors.lengthMismatch(total, this.length);
    }
    this.#written += size;

    let before = "";
    let after = "";
    if (message.chunkedEncoding) {
      if (size > 0) [before, after] = [`${size.toString(16)}\r\n`, "\r\n"];
      if (last) after += `0\r\n${this.trailers}\r\n`;
    }
    if (size === 0) return this.send(after, "latin1", callback);
    if (typeof chunk === "string" && size === chunk.length && size <= MAX_JOINED) {
      return this.send(before + chunk + after, "latin1", callback);
    }
    const socket = this.#ownsSocket() ? message.socket : undefined;
    socket?.cork();
    if (before !== "" || !this.headSent) this.send(before, "latin1", undefined);
    let hasRoom = this.send(chunk, "utf8", after === "" ? callback : undefined);
    if (after !== "") hasRoom = this.send(after, "latin1", callback);
    socket?.uncork();
    return hasRoom;
  }

  #ownsSocket(): boolean {
    const { socket } = this.message;
    return Boolean(socket) && socket._httpMessage === this.message && this.held === undefined;
  }

  /** Sends `data`, after the head if that is still due. If so, it must be Latin-1 text. */
  send(data: Chunk, encoding: string, callback: Callback | undefined): boolean {
    if (!this.headSent) {
      this.headSent = true;
      if (this.#ownsSocket()) data = (this.message._header ?? "") + data;
      else this.sendRaw(null, "latin1", undefined);
    }
    return this.sendRaw(data, encoding, callback);
  }

  sendRaw(data: Chunk | null, encoding: string, callback: Callback | undefined): boolean {
    const { message } = this;
    if (this.#ownsSocket() && message.socket.writable) return message.socket.write(data, encoding, callback);
    if (this.closed) {
      if (callback) nextTick(callback, streamErrors.destroyed("write"));
      return false;
    }
    const size = (data ?? message._header ?? "").length;
    (this.held ??= []).push({ data, encoding, callback });
    this.heldSize += size;
    this.carrier?.onHeld(size);
    return !message.socket?.destroyed && this.heldSize < this.mark;
  }

  get mark(): number {
    return this.message.socket?.writableHighWaterMark ?? this.highWaterMark ?? getDefaultHighWaterMark();
  }

  #takeHeld(): Piece[] {
    const { held = [], heldSize } = this;
    this.held = undefined;
    this.heldSize = 0;
    this.carrier?.onHeld(-heldSize);
    return held;
  }

  /** Makes `socket` the message's own. `flush` then sends what was held. */
  attach(socket: StreamLike): void {
    socket._httpMessage = this.message;
    this.message.socket = socket;
    for (let i = 0; i < this.corked; i++) socket.cork();
  }

  flush(): void {
    const { message } = this;
    const { socket } = message;
    if (this.held === undefined || !socket?.writable) return;
    socket.cork();
    for (const { data, encoding, callback } of this.#takeHeld()) {
      if (data !== "" || callback) socket.write(data ?? message._header ?? "", encoding, callback);
    }
    socket.uncork();
    if (message.finished) message.emit("prefinish");
    else if (!socket.writableNeedDrain) this.drained();
  }

  drained(): void {
    if (!this.needDrain || this.message.finished) return;
    this.needDrain = false;
    this.message.emit("drain");
  }
}
