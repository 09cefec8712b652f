// Buffer's methods that read and write text.

import { op_get_non_index_property_names } from "ext:ops";
import { codedError } from "../../base/errors.ts";
import type { Codec } from "../../web/encoding/codecs.ts";
import { ascii, base64, base64url, codecFor, hex, latin1, utf16le, utf8 } from "../../web/encoding/codecs.ts";
import defer * as inspection from "../util/inspect.ts";
import { offsetOr, outOfBounds } from "./checks.ts";

export const inspectLimit = { bytes: 50 };

function write(codec: Codec, text: unknown, target: Uint8Array, offset: number, room: number): number {
  if (typeof text !== "string") throw codedError(TypeError, "ERR_INVALID_ARG_TYPE", "argument must be a string");
  return codec.write(text, target, offset, Math.min(room, target.length - offset));
}

function toString(this: Uint8Array, encoding?: unknown, start?: number, end?: number): string {
  const { length } = this;
  const from = start === undefined ? 0 : Math.max(Math.trunc(start) || 0, 0);
  const to = end === undefined ? length : Math.min(Math.trunc(end) || 0, length);
  return to <= from ? "" : codecFor(encoding).decode(this, from, to);
}

function inspect(this: Uint8Array, _depth?: number, options?: { showHidden?: boolean }): string {
  const shown = Math.min(Math.floor(inspectLimit.bytes), this.length);
  const more = this.length - shown;
  let bytes = hex.decode(this, 0, shown).replace(/..(?!$)/g, "$& ");
  if (more > 0) bytes += ` ... ${more} more byte${more > 1 ? "s" : ""}`;
  const properties = options ? describeProperties(this, options) : "";
  return `<${this.constructor.name} ${bytes}${bytes && properties ? ", " : ""}${properties}>`;
}

function describeProperties(buffer: Uint8Array, options: { showHidden?: boolean }): string {
  const keys = op_get_non_index_property_names(buffer, options.showHidden ? 0 : 2);
  if (keys.length === 0) return "";
  const properties = Object.fromEntries(keys.map((key) => [key, Reflect.get(buffer, key)]));
  return inspection.inspect(properties, { ...options, breakLength: Infinity, compact: true }).slice(2, -2);
}

export const textMethods = {
  toString,
  toLocaleString: toString,
  inspect,
  [Symbol.for("nodejs.util.inspect.custom")]: inspect,

  write(this: Uint8Array, text: string, offset?: unknown, length?: unknown, encoding?: unknown): number {
    const size = this.length;
    if (offset === undefined) return write(utf8, text, this, 0, size);
    if (length === undefined && typeof offset === "string") {
      return write(codecFor(offset || undefined), text, this, 0, size);
    }
    const at = offsetOr(0, offset, "offset", size);
    const named = typeof length === "string";
    const room = named ? size : offsetOr(size, length, "length", size);
    return write(codecFor((named ? length : encoding) || undefined), text, this, at, room);
  },
};

// Undocumented, but packages call them for speed.
for (const [name, codec] of Object.entries({ ascii, base64, base64url, latin1, hex, ucs2: utf16le, utf8 })) {
  Object.assign(textMethods, {
    [`${name}Slice`](this: Uint8Array, start = 0, end = this.length): string {
      if (start < 0 || end < 0 || end > this.length) {
        throw codedError(RangeError, "ERR_OUT_OF_RANGE", "Index out of range");
      }
      return codec.decode(this, Math.trunc(start) || 0, Math.trunc(end) || 0);
    },

    [`${name}Write`](this: Uint8Array, text: string, offset = 0, length = this.length - offset): number {
      if (offset < 0 || offset > this.length) throw outOfBounds("offset");
      if (length < 0 || length > this.length - offset) throw outOfBounds("length");
      return write(codec, text, this, Math.trunc(offset) || 0, Math.trunc(length) || 0);
    },
  });
}
