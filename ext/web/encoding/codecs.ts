// The encodings that Node names in `Buffer` and elsewhere. The Web's APIs use them too.

import { op_bytes_to_text, op_text_to_bytes, op_utf8_length } from "ext:ops";
import { codedError } from "../../base/errors.ts";

export const MAX_STRING_LENGTH = 2 ** 29 - 24;

export function stringTooLong(): Error {
  const message = `Cannot create a string longer than 0x${MAX_STRING_LENGTH.toString(16)} characters`;
  return codedError(Error, "ERR_STRING_TOO_LONG", message);
}

// The same numbers as in `mod.rs`.
const UTF8 = 0;
const LATIN1 = 1;
const ASCII = 2;
const UTF16 = 3;
const HEX = 4;
const BASE64 = 5;
const BASE64_URL = 6;

/** Up to this length, a loop copies ASCII sooner than a call into Rust returns. */
const SHORT = 24;
const URL_SAFE = { alphabet: "base64url", omitPadding: true } as const;
const { toBase64, toHex } = Uint8Array.prototype;

export class Codec {
  readonly name: BufferEncoding;
  readonly #id: number;

  constructor(name: BufferEncoding, id: number) {
    this.name = name;
    this.#id = id;
  }

  /** Exact, but that hex and base64 are taken to be well formed, which makes it an upper bound. */
  byteLength(text: string): number {
    const id = this.#id;
    let { length } = text;
    if (id === UTF8) return op_utf8_length(text);
    if (id < UTF16) return length;
    if (id === UTF16) return length * 2;
    if (id === HEX) return length >>> 1;
    if (text.charCodeAt(length - 1) === 0x3d) length -= length > 2 && text.charCodeAt(length - 2) === 0x3d ? 2 : 1;
    return (length * 3) >>> 2;
  }

  /** Writes what fits in `room` bytes, which `target` must have from `offset` on, and returns how many it took. */
  write(text: string, target: Uint8Array, offset: number, room: number): number {
    const { length } = text;
    if (length <= SHORT && length <= room && this.#id < UTF16) {
      let i = 0;
      for (let unit; i < length && (unit = text.charCodeAt(i)) < 0x80; i++) target[offset + i] = unit;
      if (i === length) return length;
    }
    return op_text_to_bytes(text, target, offset, room, this.#id);
  }

  /** The bytes of `text`, in an ArrayBuffer of their own. */
  encode(text: string): Uint8Array<ArrayBuffer> {
    const bytes = new Uint8Array(this.byteLength(text));
    const written = this.write(text, bytes, 0, bytes.length);
    return written === bytes.length ? bytes : bytes.slice(0, written);
  }

  /** The range must be within `bytes`. */
  decode(bytes: Uint8Array, start = 0, end = bytes.length): string {
    if (end <= start) return "";
    const id = this.#id;
    const size = end - start;
    if (size * (id === HEX ? 2 : id > HEX ? 4 / 3 : id === UTF16 ? 0.5 : 1) > MAX_STRING_LENGTH) throw stringTooLong();
    if (id < HEX) return op_bytes_to_text(bytes, start, end, id)!;
    const range = size === bytes.length ? bytes : new Uint8Array(bytes.buffer, bytes.byteOffset + start, size);
    return id === HEX ? toHex.call(range) : toBase64.call(range, id === BASE64 ? undefined : URL_SAFE);
  }
}

export const utf8 = new Codec("utf8", UTF8);
export const latin1 = new Codec("latin1", LATIN1);
export const ascii = new Codec("ascii", ASCII);
export const utf16le = new Codec("utf16le", UTF16);
export const hex = new Codec("hex", HEX);
export const base64 = new Codec("base64", BASE64);
export const base64url = new Codec("base64url", BASE64_URL);

const ALIASES = { "utf-8": utf8, binary: latin1, "utf-16le": utf16le, ucs2: utf16le, "ucs-2": utf16le };
const BY_NAME = new Map(Object.entries({ utf8, latin1, ascii, utf16le, hex, base64, base64url, ...ALIASES }));

export function findCodec(name: unknown): Codec | undefined {
  return name === "utf8" ? utf8 : (BY_NAME.get(name as string) ?? BY_NAME.get(`${name}`.toLowerCase()));
}

export function unknownEncoding(name: unknown): Error {
  return codedError(TypeError, "ERR_UNKNOWN_ENCODING", `Unknown encoding: ${String(name)}`);
}

/** The codec of this name, which defaults to UTF-8. */
export function codecFor(name: unknown): Codec {
  const codec = name === undefined ? utf8 : findCodec(name);
  if (codec === undefined) throw unknownEncoding(name);
  return codec;
}
