// What lies beneath a `net.Socket`: a descriptor, or a layer such as TLS over another stream.

import type { AddressInfo } from "./ip.ts";
import type { Option } from "./options.ts";

export type Done = (error?: Error | null) => void;

/** Bytes, or text in UTF-8 or Latin-1. */
export type Chunk = Uint8Array | string;

/** Chunks, each followed by whether it is text in Latin-1. */
export type Chunks = (Chunk | boolean)[];

/** The method by which a `net.BoundSocket` gives up its descriptor. */
export const ADOPT = Symbol("adopt");

export interface Bound {
  fd: number;
  path?: string | undefined;
}

/** Who hears from a handle. */
export interface Receiver {
  /** Where to read to, in place of the buffer that all the thread's streams share. */
  buffer?: Uint8Array | undefined;
  /** The first `count` of `bytes` have arrived. They are only lent, until this returns. */
  onData(bytes: Uint8Array, count: number): void;
  /** Whether it would copy what it is lent. If so, a handle may call `onChunk` in place of `onData`. */
  readonly keepsData?: boolean;
  onChunk?(chunk: Buffer): void;
  onEnd(): void;
  onError(error: Error): void;
  /** A part of a long write has gone. */
  onProgress(): void;
}

export interface Handle {
  /** -1 if there is none. */
  readonly fd: number;
  receiver: Receiver;
  /** Whether the receiver wants data. */
  reading: boolean;
  /** Whether reading keeps the thread alive. */
  referenced: boolean;
  readonly bytesRead: number;
  /** It includes the write under way. */
  readonly bytesWritten: number;
  /** One at a time. `latin1` is for a lone string. `done` may be called before this returns. */
  write(data: Chunk | Chunks, latin1: boolean, done: Done): void;
  /** Tells the peer that no more will be written. */
  shutdown(done: Done): void;
  /** A write under way fails. */
  close(): void;
  localAddress(): AddressInfo | undefined;
  peerAddress(): AddressInfo | undefined;
  /** Returns 0 or a negated error number. */
  setOption(option: Option, value: number | boolean | Uint8Array): number;
}
