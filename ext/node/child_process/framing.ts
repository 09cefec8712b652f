// How messages lie on a channel, in each of Node's two serializations.

import { Buffer } from "../buffer/buffer.ts";
import defer * as v8 from "../v8.ts";

export interface Framing {
  encode(message: unknown): string | Buffer;
  /** Takes the next bytes, which it does not keep, and returns the frames that they complete. */
  split(bytes: Buffer): unknown[];
  decode(frame: any): unknown;
}

const NEWLINE = 10;

/** A line of JSON each. */
function json(): Framing {
  let pieces: Buffer[] = [];
  return {
    encode: (message) => `${JSON.stringify(message)}\n`,
    decode: (line) => JSON.parse(line),
    split(bytes) {
      const end = bytes.lastIndexOf(NEWLINE);
      let lines: string[] = [];
      if (end >= 0) {
        const whole = pieces.length === 0 ? bytes : Buffer.concat([...pieces, bytes]);
        lines = whole.toString("utf8", 0, whole.length - bytes.length + end).split("\n");
        pieces = [];
      }
      if (end + 1 < bytes.length) pieces.push(Buffer.from(bytes.subarray(end + 1)));
      return lines;
    },
  };
}

const HEADER = 4;

/** A length, and then what `v8.serialize` gives. */
function advanced(): Framing {
  let pieces: Buffer[] = [];
  let missing = HEADER;
  return {
    encode(message) {
      const body = v8.default.serialize(message);
      const header = Buffer.alloc(HEADER);
      header.writeUInt32BE(body.length);
      return Buffer.concat([header, body]);
    },
    decode: (body) => v8.default.deserialize(body),
    split(bytes) {
      pieces.push(Buffer.from(bytes));
      if ((missing -= bytes.length) > 0) return [];
      let rest = pieces.length === 1 ? pieces[0] : Buffer.concat(pieces);
      const bodies = [];
      for (;;) {
        const size = HEADER + (rest.length < HEADER ? 0 : rest.readUInt32BE(0));
        if ((missing = size - rest.length) > 0) break;
        bodies.push(rest.subarray(HEADER, size));
        rest = rest.subarray(size);
      }
      pieces = rest.length === 0 ? [] : [rest];
      return bodies;
    },
  };
}

export const framingFor = (serialization: unknown): Framing => (serialization === "advanced" ? advanced() : json());
