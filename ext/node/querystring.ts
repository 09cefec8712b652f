// `node:querystring`. A program may replace `escape` and `unescape`, so they are called through the module.

import { codedError } from "../base/errors.ts";
import { percentDecode, percentDecodeBytes } from "../web/url/percent.ts";
import defer * as buffers from "./buffer/buffer.ts";

type Convert = (text: string) => string;
type ParseOptions = { maxKeys?: number; decodeURIComponent?: Convert };

function escape(value: unknown): string {
  const text = typeof value === "object" ? String(value) : `${value}`;
  if (/\p{Surrogate}$/u.test(text)) throw codedError(URIError, "ERR_INVALID_URI", "URI malformed");
  return encodeURIComponent(text.toWellFormed());
}

function unescapeBuffer(text: string, decodeSpaces?: boolean): Buffer {
  return percentDecodeBytes(buffers.Buffer.from(decodeSpaces ? text.replaceAll("+", " ") : text, "latin1"));
}

const unescape: Convert = (text) => percentDecode(`${text}`);

function toText(value: unknown): string {
  const printable = ["string", "bigint", "boolean"].includes(typeof value) || Number.isFinite(value);
  return printable ? `${value}` : "";
}

function stringify(object?: any, sep?: string, eq?: string, options?: { encodeURIComponent?: Convert }): string {
  if (typeof object !== "object" || object === null) return "";
  const encode = typeof options?.encodeURIComponent === "function" ? options.encodeURIComponent : querystring.escape;
  const fields = [];
  for (const [key, value] of Object.entries(object)) {
    const start = encode(key) + (eq || "=");
    for (const item of Array.isArray(value) ? value : [value]) fields.push(start + encode(toText(item)));
  }
  return fields.join(sep || "&");
}

function parse(query?: unknown, sep?: string, eq?: string, options?: ParseOptions) {
  const result: Record<string, string | string[]> = Object.create(null);
  if (typeof query !== "string") return result;
  const maxKeys = typeof options?.maxKeys === "number" ? options.maxKeys : 1000;
  const custom = typeof options?.decodeURIComponent === "function" ? options.decodeURIComponent : querystring.unescape;
  const decode: Convert = (text) => {
    if (text === "") return text;
    const spaced = text.replaceAll("+", custom === unescape ? " " : "%20");
    try {
      return custom(spaced);
    } catch {
      return percentDecode(spaced);
    }
  };
  const equals = String(eq || "=");
  const limit = maxKeys >= 1 && maxKeys < 2 ** 32 ? maxKeys : undefined;
  const separator = String(sep || "&");
  for (const field of separator === "" ? [query] : query.split(separator, limit)) {
    if (field === "") continue;
    const at = field.indexOf(equals);
    const key = decode(at < 0 ? field : field.slice(0, at));
    const value = at < 0 ? "" : decode(field.slice(at + equals.length));
    const earlier = result[key];
    if (Array.isArray(earlier)) earlier.push(value);
    else result[key] = earlier === undefined ? value : [earlier, value];
  }
  return result;
}

const querystring = { unescapeBuffer, unescape, escape, stringify, encode: stringify, parse, decode: parse };

export default querystring;
