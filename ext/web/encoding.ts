// `TextEncoder` and `TextDecoder`.

import { op_decoder_new, op_decoder_push, op_encoding_name } from "ext:ops";
import { codedError, invalidArgType } from "../base/errors.ts";
import { validateString } from "../base/validate.ts";
import { bytesOf, isUint8Array } from "./encoding/bytes.ts";
import { stringTooLong, utf8 } from "./encoding/codecs.ts";
import { defineInterface, toDictionary } from "./webidl.ts";

/** How many UTF-16 units the first `length` bytes of well-formed UTF-8 stand for. */
function countUnits(bytes: Uint8Array, length: number): number {
  let units = 0;
  for (let i = 0; i < length; i++) if ((bytes[i] & 0xc0) !== 0x80) units += bytes[i] >= 0xf0 ? 2 : 1;
  return units;
}

export class TextEncoder {
  readonly #codec = utf8;

  get encoding(): string {
    return "utf-8";
  }

  encode(input: unknown = ""): Uint8Array<ArrayBuffer> {
    return this.#codec.encode(`${input}`);
  }

  encodeInto(source: string, destination: Uint8Array): { read: number; written: number } {
    validateString(source, "src");
    if (!isUint8Array(destination)) throw invalidArgType("dest", "Uint8Array", destination);
    const written = this.#codec.write(source, destination, 0, destination.length);
    // With room left for the longest character, nothing was left out.
    const all = destination.length - written >= 4 || (written >= source.length && written === utf8.byteLength(source));
    return { read: all ? source.length : countUnits(destination, written), written };
  }
}

export class TextDecoder {
  readonly #encoding: string;
  readonly #fatal: boolean;
  readonly #ignoreBOM: boolean;
  /** The decoder of a stream that has not ended yet. */
  #decoder: object | undefined;

  constructor(label: unknown = "utf-8", options: { fatal?: boolean; ignoreBOM?: boolean } | null = null) {
    const text = `${label}`;
    const { fatal, ignoreBOM } = toDictionary(options, "options");
    const encoding = text === "utf-8" ? text : op_encoding_name(text);
    if (encoding === null) {
      throw codedError(RangeError, "ERR_ENCODING_NOT_SUPPORTED", `The "${text}" encoding is not supported`);
    }
    this.#encoding = encoding;
    this.#fatal = Boolean(fatal);
    this.#ignoreBOM = Boolean(ignoreBOM);
  }

  get encoding(): string {
    return this.#encoding;
  }

  get fatal(): boolean {
    return this.#fatal;
  }

  get ignoreBOM(): boolean {
    return this.#ignoreBOM;
  }

  decode(input: unknown = new Uint8Array(0), options: { stream?: boolean } | null = null): string {
    const last = !toDictionary(options, "options").stream;
    const bytes = bytesOf(input);
    if (bytes === undefined) {
      throw invalidArgType("input", ["ArrayBuffer", "SharedArrayBuffer", "ArrayBufferView"], input);
    }
    if (last && this.#decoder === undefined && this.#encoding === "utf-8") {
      const marked = !this.#ignoreBOM && bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf;
      const text = utf8.decode(bytes, marked ? 3 : 0);
      // Without a replacement character there was no error.
      if (!this.#fatal || !text.includes("\ufffd")) return text;
    }
    const decoder = this.#decoder ?? op_decoder_new(this.#encoding, this.#ignoreBOM);
    this.#decoder = last ? undefined : decoder;
    const text = op_decoder_push(decoder, bytes, this.#fatal, last);
    if (text === null) throw stringTooLong();
    if (text !== false) return text;
    const message = `The encoded data was not valid for encoding ${this.#encoding}`;
    throw codedError(TypeError, "ERR_ENCODING_INVALID_ENCODED_DATA", message);
  }
}

defineInterface(TextEncoder, ["encoding"]);
defineInterface(TextDecoder, ["encoding", "fatal", "ignoreBOM"]);
