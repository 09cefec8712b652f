// `atob` and `btoa`.

import { missingArgs } from "../base/errors.ts";
import defer * as dom from "./dom_exception.ts";
import { base64, latin1 } from "./encoding/codecs.ts";

const invalid = (message: string): Error => new dom.DOMException(message, "InvalidCharacterError");

export function btoa(input: unknown): string {
  if (arguments.length === 0) throw missingArgs("input");
  const text = `${input}`;
  if (/[\u0100-\uffff]/.test(text)) throw invalid("Invalid character");
  return base64.decode(latin1.encode(text));
}

export function atob(input: unknown): string {
  if (arguments.length === 0) throw missingArgs("input");
  const text = `${input}`;
  let bytes;
  try {
    // Its default mode is the standard's "forgiving-base64 decode".
    bytes = Uint8Array.fromBase64(text);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    const foreign = /[^A-Za-z0-9+/\t\n\f\r ]/.test(text);
    throw invalid(foreign ? "Invalid character" : "The string to be decoded is not correctly encoded.");
  }
  return latin1.decode(bytes);
}
