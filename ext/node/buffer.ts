// `node:buffer`.

import { op_bytes_are_text } from "ext:ops";
import { codedError, invalidArgType } from "../base/errors.ts";
import { defineLazy } from "../base/lazy.ts";
import { validateNumber, validateString } from "../base/validate.ts";
import { atob, btoa } from "../web/base64.ts";
import defer * as blob from "../web/blob.ts";
import { bytesOf } from "../web/encoding/bytes.ts";
import { ascii, findCodec, latin1, MAX_STRING_LENGTH, utf16le, utf8 } from "../web/encoding/codecs.ts";
import { Buffer } from "./buffer/buffer.ts";
import { MAX_LENGTH, validateBytes } from "./buffer/checks.ts";
import { inspectLimit } from "./buffer/text.ts";

function isText(input: ArrayBuffer | NodeJS.TypedArray, onlyAscii: boolean): boolean {
  const bytes = input instanceof DataView ? undefined : bytesOf(input);
  if (bytes === undefined) throw invalidArgType("input", ["ArrayBuffer", "Buffer", "TypedArray"], input);
  if (((ArrayBuffer.isView(input) ? input.buffer : input) as ArrayBuffer).detached) {
    throw codedError(Error, "ERR_INVALID_STATE", "Cannot validate on a detached buffer");
  }
  return op_bytes_are_text(bytes, onlyAscii);
}

/** The encodings of characters, each with those that it lacks. */
const REPERTOIRES = new Map([
  [ascii, /[\u0080-\u{10ffff}]/gu],
  [latin1, /[\u0100-\u{10ffff}]/gu],
  [utf8, undefined],
  [utf16le, undefined],
]);

function transcode(source: Uint8Array, fromEncoding: string, toEncoding: string): Buffer {
  validateBytes(source, "source");
  if (source.length === 0) return Buffer.alloc(0);
  const from = findCodec(fromEncoding)!;
  const to = findCodec(toEncoding)!;
  if (!REPERTOIRES.has(from) || !REPERTOIRES.has(to)) {
    const code = "U_ILLEGAL_ARGUMENT_ERROR";
    throw Object.assign(new Error(`Unable to transcode Buffer [${code}]`), { code, errno: 1 });
  }
  const text = (from === ascii ? latin1 : from).decode(source);
  const lacking = REPERTOIRES.get(to);
  return Buffer.from(lacking ? text.replace(lacking, "?") : text, to.name);
}

const buffer = {
  Buffer,
  transcode,
  isUtf8: (input: ArrayBuffer | NodeJS.TypedArray): boolean => isText(input, false),
  isAscii: (input: ArrayBuffer | NodeJS.TypedArray): boolean => isText(input, true),

  isLatin1(input: string): boolean {
    validateString(input, "input");
    return !/[\u0100-\uffff]/.test(input);
  },

  kMaxLength: MAX_LENGTH,
  kStringMaxLength: MAX_STRING_LENGTH,
  btoa,
  atob,
  constants: Object.freeze({ MAX_LENGTH, MAX_STRING_LENGTH }),

  get INSPECT_MAX_BYTES(): number {
    return inspectLimit.bytes;
  },

  set INSPECT_MAX_BYTES(value: number) {
    validateNumber(value, "INSPECT_MAX_BYTES", 0);
    inspectLimit.bytes = value;
  },
};
for (const name of ["Blob", "resolveObjectURL", "File"] as const) defineLazy(buffer, name, () => blob[name]);

export default buffer;
