// What lies beneath a `TLSSocket`: a session, between the socket's plaintext and another stream's ciphertext.

import { op_tls, type Session, type Step } from "ext:ops";
import { ECANCELED } from "../net/errors.ts";
import { briefSystemError } from "../../base/errno.ts";
import { nextTick } from "../../event_loop/ticks.ts";
import { concatBytes } from "../../web/encoding/bytes.ts";
import { latin1, utf8 } from "../../web/encoding/codecs.ts";
import { Buffer } from "../buffer/buffer.ts";
import { CONNECTION, type Connection } from "../net/connection.ts";
import type { Chunk, Chunks, Done, Handle, Receiver } from "../net/handle.ts";
import type { AddressInfo } from "../net/ip.ts";
import type { Option } from "../net/options.ts";
import type { StreamLike } from "../stream/stream.ts";

const ENOTSOCK = -88;

/** The side's own part in the handshake. */
export interface Negotiator {
  /** Whether to greet the peer at once. If not, the first write does. */
  readonly isEager: boolean;
  /** A client has greeted this server, which is to call `advance` with its answer. */
  greeted?(): void;
  /** Whether the peer is acceptable. If not, this destroys the socket. No data has gone either way yet. */
  admit(): boolean;
  secured(): void;
  /** The error for a peer that left during the handshake. */
  abandoned(): Error;
}

function toError([reason, detail]: [string, string]): Error {
  const code = `ERR_SSL_${reason.toUpperCase().replaceAll(" ", "_")}`;
  return Object.assign(new Error(`SSL routines::${reason}: ${detail}`), { library: "SSL routines", reason, code });
}

function toBytes(chunk: Chunk, isLatin1: unknown): Uint8Array {
  return typeof chunk === "string" ? (isLatin1 ? latin1 : utf8).encode(chunk) : chunk;
}

/** Joined, so that small writes share a record. */
function join(chunks: Chunks): Uint8Array {
  const parts = [];
  for (let i = 0; i < chunks.length; i += 2) parts.push(toBytes(chunks[i] as Chunk, chunks[i + 1]));
  return concatBytes(parts);
}

export class Layer implements Handle {
  declare receiver: Receiver;
  bytesRead = 0;
  bytesWritten = 0;
  readonly session: Session;
  readonly #transport: StreamLike;
  /** The transport's inside, if it is a `net.Socket`. */
  readonly #connection: Connection | undefined;
  readonly #negotiator: Negotiator;
  #stage: "handshake" | "choosing" | "secure" | "closed" = "handshake";
  #reading = false;
  /** Plaintext that the receiver has yet to take. `null` is the end. */
  readonly #unread: (Uint8Array | null)[] = [];
  #peerHasEnded = false;
  #hasShutDown = false;
  /** The write or the shutdown under way. Until the handshake has ended, it has yet to `start`. */
  #pending: { start: () => void; done: Done } | undefined;

  constructor(transport: StreamLike, session: Session, negotiator: Negotiator) {
    this.session = session;
    this.#transport = transport;
    this.#connection = transport[CONNECTION];
    this.#negotiator = negotiator;
  }

  /** Takes the transport over, and begins the handshake if it is wanted yet. */
  start(): void {
    const transport = this.#transport;
    const receive = (bytes: Uint8Array) => this.advance(op_tls("receive", [this.session, bytes]));
    // Its peer's end must not cut off what this side has still to send.
    transport.allowHalfOpen = true;
    transport.on("end", () => this.#end());
    if (this.#negotiator.isEager) this.#greet();
    if (this.#connection === undefined) {
      transport.on("data", (chunk: unknown) => {
        if (ArrayBuffer.isView(chunk)) receive(chunk as Uint8Array);
        else this.receiver.onError(new TypeError("The stream beneath a TLSSocket must give bytes"));
      });
    } else {
      // Whatever listened to the socket before is to hear no more.
      this.#connection.sink = (bytes, count) => receive(bytes.subarray(0, count));
      transport.removeAllListeners("data");
      for (let chunk; transport.readableLength > 0 && (chunk = transport.read()) !== null;) receive(chunk);
    }
    if (transport.readableEnded) this.#end();
    this.#regulate();
  }

  /** A client's greeting is its session's first output. Asking again, or asking a server, yields nothing. */
  #greet(): void {
    if (this.#stage === "handshake") this.advance(op_tls("receive", [this.session, new Uint8Array(0)]));
  }

  /** Waits a tick, so as to come after `start`. */
  greetSoon(): void {
    nextTick(() => this.#greet());
  }

  /** Node's name for the transport. http2-wrapper, and so got, reads it as it loads. */
  get _parentWrap(): StreamLike {
    return this.#transport;
  }

  /** Whether both directions have ended. What then befalls the transport must not cost the unread plaintext. */
  get isSpent(): boolean {
    return this.#peerHasEnded && this.#hasShutDown;
  }

  advance([forPeer, plaintext, stage, failure]: Step): void {
    if (this.#stage === "closed") return;
    const completes = this.#stage !== "secure" && (stage === "open" || stage === "ended") && !failure;
    if (completes && op_tls("agreement", [this.session]) === undefined) return this.#end();
    if (completes && !this.#negotiator.admit()) return;
    if (forPeer !== undefined && this.#transport.writable) this.#transport.write(Buffer.from(forPeer));
    if (plaintext !== undefined && (completes || this.#stage === "secure"))
      this.#unread.push(new Uint8Array(plaintext));
    if (completes) this.#secure();
    else if (stage === "handshake" && this.#stage === "choosing") this.#stage = "handshake";
    if (stage === "greeted" && this.#stage === "handshake") {
      this.#stage = "choosing";
      this.#negotiator.greeted!();
    }
    if (stage === "ended") this.#end();
    this.#deliver();
    if (failure !== undefined) this.receiver.onError(toError(failure));
  }

  #secure(): void {
    if (this.#stage === "closed") return;
    this.#stage = "secure";
    this.#pending?.start();
    this.#negotiator.secured();
  }

  #end(): void {
    if (this.#peerHasEnded || this.#stage === "closed") return;
    this.#peerHasEnded = true;
    if (this.#stage !== "secure") return this.receiver.onError(this.#negotiator.abandoned());
    this.#unread.push(null);
    this.#deliver();
  }

  #deliver(): void {
    const { receiver } = this;
    for (let next; this.#stage === "secure" && (next = this.#unread[0]) !== undefined;) {
      if (next !== null && !this.#reading) break;
      const { buffer } = receiver;
      if (next === null || buffer === undefined || next.length <= buffer.length) this.#unread.shift();
      else [this.#unread[0], next] = [next.subarray(buffer.length), next.subarray(0, buffer.length)];
      if (next === null) return receiver.onEnd();
      buffer?.set(next);
      this.bytesRead += next.length;
      receiver.onData(buffer ?? next, next.length);
    }
    this.#regulate();
  }

  /** Lets ciphertext in only while there is a use for it. */
  #regulate(): void {
    if (this.#stage === "closed") return;
    const wanted = this.#stage === "secure" ? this.#reading : this.#stage === "handshake";
    if (this.#connection !== undefined) this.#connection.setReading(wanted);
    else if (wanted) this.#transport.resume();
    else this.#transport.pause();
  }

  get reading(): boolean {
    return this.#reading;
  }

  set reading(reading: boolean) {
    if (reading === this.#reading) return;
    this.#reading = reading;
    if (reading && this.#unread.length > 0) nextTick(() => this.#deliver());
    else if (this.#stage === "secure") this.#regulate();
  }

  write(data: Chunk | Chunks, isLatin1: boolean, done: Done): void {
    const plaintext = Array.isArray(data) ? join(data) : toBytes(data, isLatin1);
    this.bytesWritten += plaintext.length;
    this.#perform(done, (settle) => {
      const [forPeer, , , failure] = op_tls("send", [this.session, plaintext]);
      if (forPeer === undefined) settle(failure && toError(failure));
      else this.#transport.write(Buffer.from(forPeer), settle);
    });
  }

  shutdown(done: Done): void {
    this.#perform(done, (settle) => {
      this.#hasShutDown = true;
      const [farewell] = op_tls("finish", [this.session]);
      // The peer may have gone, which reading reports if it matters.
      if (this.#transport.writable) this.#transport.end(farewell && Buffer.from(farewell), () => settle());
      else settle();
    });
  }

  #perform(done: Done, action: (settle: Done) => void): void {
    const settle: Done = (error) => {
      if (this.#pending !== pending) return;
      this.#pending = undefined;
      this.receiver.onProgress();
      done(error);
    };
    const pending = (this.#pending = { start: () => action(settle), done });
    if (this.#stage === "secure") pending.start();
    else if (!this.#negotiator.isEager) this.greetSoon();
  }

  close(): void {
    this.#stage = "closed";
    this.#unread.length = 0;
    op_tls("close", [this.session]);
    if (this.#pending !== undefined) nextTick(this.#pending.done, briefSystemError(ECANCELED, "write"));
    this.#pending = undefined;
  }

  get fd(): number {
    return this.#transport._handle?.fd ?? -1;
  }

  get referenced(): boolean {
    return this.#connection?.referenced ?? true;
  }

  set referenced(referenced: boolean) {
    this.#transport[referenced ? "ref" : "unref"]?.();
  }

  localAddress(): AddressInfo | undefined {
    return this.#connection?.local;
  }

  peerAddress(): AddressInfo | undefined {
    return this.#connection?.peer;
  }

  setOption(option: Option, value: number | boolean | Uint8Array): number {
    return this.#connection?.socket._handle?.setOption(option, value) ?? ENOTSOCK;
  }
}
