// Percent-decoding that never fails.

import { utf8 } from "../encoding/codecs.ts";

/** An ASCII hexadecimal digit's value, or else NaN. */
const digit = (byte: number | undefined): number => Number.parseInt(String.fromCharCode(byte ?? 0), 16);

/** Decodes in place, and returns the part of `bytes` that holds the result. A malformed escape stays as it is. */
export function percentDecodeBytes<T extends Uint8Array>(bytes: T): T {
  let length = 0;
  for (let i = 0; i < bytes.length; i++) {
    const escaped = bytes[i] === 0x25 ? digit(bytes[i + 1]) * 16 + digit(bytes[i + 2]) : NaN;
    bytes[length++] = escaped >= 0 ? escaped : bytes[i];
    if (escaped >= 0) i += 2;
  }
  return bytes.subarray(0, length) as T;
}

export function percentDecode(text: string): string {
  if (!text.includes("%")) return text;
  try {
    return decodeURIComponent(text);
  } catch {
    return utf8.decode(percentDecodeBytes(utf8.encode(text)));
  }
}
