// `stream.duplexPair`: what is written to one side is read from the other.

import { nextTick } from "../../event_loop/ticks.ts";
import { Duplex } from "./duplex.ts";
import type { Options } from "./side.ts";
import type { Callback } from "./stream.ts";

class DuplexSide extends Duplex {
  #peer!: DuplexSide;
  /** The callback of the peer's write, which completes when this side asks for more. */
  #delivered: Callback | undefined;

  static pair(options?: Options): [Duplex, Duplex] {
    const [left, right] = [new DuplexSide(options), new DuplexSide(options)];
    left.#peer = right;
    right.#peer = left;
    return [left, right];
  }

  override _read(): void {
    const delivered = this.#delivered;
    this.#delivered = undefined;
    delivered?.();
  }

  override _write(chunk: any, encoding: BufferEncoding, callback: Callback): void {
    if (!this.writableObjectMode && chunk.length === 0) return nextTick(callback);
    this.#peer.#delivered = callback;
    this.#peer.push(chunk, encoding);
  }

  override _final(callback: Callback): void {
    this.#peer.once("end", callback);
    this.#peer.push(null);
  }

  override _destroy(error: Error | null, callback: Callback): void {
    const peer = this.#peer;
    if (!peer.destroyed) nextTick(() => (error ? peer.destroy() : peer.push(null)));
    callback(error);
  }
}

export const duplexPair = (options?: Options): [Duplex, Duplex] => DuplexSide.pair(options);
