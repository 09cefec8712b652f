// What a readable side holds, and how it is converted and cut. Nothing here calls the program.

import { Queue } from "../../base/queue.ts";
import defer * as buffers from "../buffer/buffer.ts";
import defer * as decoding from "../string_decoder.ts";
import { asBuffer } from "./chunks.ts";
import { Side } from "./side.ts";

interface Decoder {
  encoding?: BufferEncoding;
  write(chunk: Buffer | string): string;
  end(): string;
}

/** The size of a `read` that takes whatever comes next. */
export const ANY = -1;

export abstract class ReadBuffer extends Side {
  decoder: Decoder | null = null;
  encoding: BufferEncoding | null = null;
  /** `null` has been pushed. */
  ended = false;
  /** Null until the consumer chooses how to read. */
  flowing: boolean | null = null;
  readonly #chunks = new Queue<any>();

  get buffer(): unknown[] {
    return this.#chunks.toArray();
  }

  /** Nothing is held, and nothing will come. */
  get exhausted(): boolean {
    return this.ended && this.length === 0;
  }

  /** What is held becomes one string. */
  setEncoding(encoding: BufferEncoding): void {
    const decoder: Decoder = (this.decoder = new decoding.default.StringDecoder(encoding));
    this.encoding = decoder.encoding!;
    const parts = this.#chunks.shiftAll().map((chunk) => decoder.write(chunk));
    const text = parts.join("") + (this.ended ? decoder.end() : "");
    this.length = 0;
    if (text !== "") this.hold(text, this.weigh(text), false);
  }

  /** A chunk as a Buffer, or as text if it is in the side's encoding already. Null if it is of no use. */
  protected convert(chunk: any, encoding: BufferEncoding | undefined): Buffer | string | null {
    if (typeof chunk === "string") {
      encoding ||= this.defaultEncoding;
      return encoding === this.encoding ? chunk : buffers.Buffer.from(chunk, encoding);
    }
    if (ArrayBuffer.isView(chunk)) return asBuffer(chunk);
    return chunk === undefined ? "" : null;
  }

  protected hold(chunk: unknown, weight: number, atFront: boolean): void {
    this.length += weight;
    if (atFront) this.#chunks.unshift(chunk);
    else this.#chunks.push(chunk);
  }

  /** Takes in what the decoder kept of a last, broken character. */
  protected seal(): void {
    const rest = this.decoder?.end();
    if (rest) this.hold(rest, this.weigh(rest), false);
    this.ended = true;
  }

  /** How much a read of `size` would take: all of it or none, until the end. */
  protected portion(size: number): number {
    const { length } = this;
    if (length === 0) return 0;
    if (this.objectMode) return 1;
    if (size !== ANY) return size <= length || this.ended ? Math.min(size, length) : 0;
    // Only text that is asked for is joined.
    return this.decoder !== null && !this.flowing ? length : this.#chunks.first().length;
  }

  /** `amount` is a `portion` other than 0. */
  protected remove(amount: number): any {
    this.length -= amount;
    if (this.objectMode) return this.#chunks.shift();
    const first = this.#cut(amount);
    if (first.length === amount) return first;
    const pieces = [first];
    for (let missing = amount - first.length; missing > 0; missing -= pieces.at(-1).length) {
      pieces.push(this.#cut(missing));
    }
    return this.decoder === null ? buffers.Buffer.concat(pieces, amount) : pieces.join("");
  }

  /** The first chunk, or as much of it as `limit` allows. */
  #cut(limit: number): any {
    const chunk = this.#chunks.first();
    if (chunk.length <= limit) return this.#chunks.shift();
    this.#chunks.replaceFirst(chunk.slice(limit));
    return chunk.slice(0, limit);
  }
}
