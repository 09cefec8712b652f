// `node:string_decoder`.

import { invalidArgType, invalidThis } from "../base/errors.ts";
import { bytesOf } from "../web/encoding/bytes.ts";
import { base64, base64url, type Codec, codecFor, utf16le, utf8 } from "../web/encoding/codecs.ts";
import { Buffer } from "./buffer/buffer.ts";

/** How long the sequence is that a UTF-8 lead byte begins, or 0 for any other byte. */
function sequenceLength(byte: number): number {
  const leadingOnes = Math.clz32(~(byte << 24));
  return leadingOnes >= 2 && leadingOnes <= 4 ? leadingOnes : 0;
}

/** How many bytes at the end of `bytes` belong to a character that is not complete yet. */
function incomplete(codec: Codec, bytes: Uint8Array): number {
  const { length } = bytes;
  if (codec === utf8) {
    for (let back = 1; back <= 3 && back <= length; back++) {
      const byte = bytes[length - back];
      if ((byte & 0xc0) !== 0x80) return sequenceLength(byte) > back ? back : 0;
    }
  } else if (codec === utf16le) {
    const odd = length % 2;
    return length >= 2 && (bytes[length - odd - 1] & 0xfc) === 0xd8 ? odd + 2 : odd;
  } else if (codec === base64 || codec === base64url) {
    return length % 3;
  }
  return 0;
}

const NOTHING = new Uint8Array(0);
const STATE = Symbol("state");

export interface StringDecoder {
  encoding: BufferEncoding;
  [STATE]: { codec: Codec; held: Uint8Array };
  write(chunk: string | ArrayBufferView): string;
  end(chunk?: string | ArrayBufferView): string;
}

/** Not a class, as packages inherit from it with `StringDecoder.call(this)`. */
export const StringDecoder = function StringDecoder(this: StringDecoder, encoding?: string) {
  const codec = codecFor(encoding === null || encoding === "" ? undefined : encoding);
  this.encoding = codec.name;
  this[STATE] = { codec, held: NOTHING };
} as unknown as { new (encoding?: string | null): StringDecoder; prototype: StringDecoder };

const methods = {
  write(this: StringDecoder, chunk: string | ArrayBufferView): string {
    if (typeof chunk === "string") return chunk;
    if (!ArrayBuffer.isView(chunk)) throw invalidArgType("buf", ["Buffer", "TypedArray", "DataView"], chunk);
    const state = this?.[STATE];
    if (state === undefined) throw invalidThis("StringDecoder");
    const bytes = state.held.length === 0 ? bytesOf(chunk)! : Buffer.concat([state.held, bytesOf(chunk)!]);
    const end = bytes.length - incomplete(state.codec, bytes);
    const text = state.codec.decode(bytes, 0, end);
    state.held = end === bytes.length ? NOTHING : Buffer.from(bytes.subarray(end));
    return text;
  },

  end(this: StringDecoder, chunk?: string | ArrayBufferView): string {
    const text = chunk === undefined ? "" : this.write(chunk);
    const state = this[STATE];
    const rest = state.codec.decode(state.held);
    state.held = NOTHING;
    return text + rest;
  },

  // The rest is undocumented, but old packages use it.

  text(this: StringDecoder, chunk: Uint8Array, offset: number): string {
    this[STATE].held = NOTHING;
    return this.write(chunk.subarray(offset));
  },

  get lastChar(): Buffer {
    return Buffer.concat([(this as unknown as StringDecoder)[STATE].held], 4);
  },

  get lastTotal(): number {
    const { codec, held } = (this as unknown as StringDecoder)[STATE];
    if (held.length === 0) return 0;
    return codec === utf8 ? sequenceLength(held[0]) : codec !== utf16le ? 3 : held.length === 1 ? 2 : 4;
  },

  get lastNeed(): number {
    return this.lastTotal - (this as unknown as StringDecoder)[STATE].held.length;
  },
};
Object.defineProperties(StringDecoder.prototype, Object.getOwnPropertyDescriptors(methods));

export default { StringDecoder };
