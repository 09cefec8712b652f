// Writes the head of an outgoing message, and settles how its body is framed and whether the
// connection outlives it.

import { invalidArgValue } from "../../base/errors.ts";
import defer * as errors from "./errors.ts";
import type { Sender } from "./sender.ts";
import { keyOf, validateHeaderValue } from "./validation.ts";

// The fields that are otherwise added, or that bear on those.
export const CONNECTION = 1;
export const LENGTH = 2;
export const CODING = 4;
export const DATE = 8;
const KEEP_ALIVE = 16;
const TRAILER = 32;
const EXPECT = 64;

const ROLES = new Map([
  ["connection", CONNECTION],
  ["content-length", LENGTH],
  ["transfer-encoding", CODING],
  ["date", DATE],
  ["keep-alive", KEEP_ALIVE],
  ["trailer", TRAILER],
  ["expect", EXPECT],
]);

export const roleOf = (key: string): number => ROLES.get(key) ?? 0;

const { now } = Date;
const date = { second: 0, line: "" };

function dateLine(): string {
  const second = Math.floor(now() / 1000);
  if (second !== date.second) {
    date.second = second;
    date.line = ["Date: ", new Date(second * 1000).toUTCString(), "\r\n"].join("");
  }
  return date.line;
}

/** Visits fields given as an object, a list of pairs, or a list of names and values in turn. */
export function forEachField<T>(fields: any, visit: (target: T, name: string, value: any) => void, target: T): void {
  if (!Array.isArray(fields)) {
    for (const name in fields) if (Object.hasOwn(fields, name)) visit(target, name, fields[name]);
  } else if (Array.isArray(fields[0])) {
    for (const [name, value] of fields) visit(target, name, value);
  } else {
    if (fields.length % 2 !== 0) throw invalidArgValue("headers", fields);
    for (let i = 0; i < fields.length; i += 2) visit(target, fields[i], fields[i + 1]);
  }
}

/** A head in the making. */
export class Head {
  text: string;
  readonly #sender: Sender;
  /** The roles of the fields so far. */
  #seen = 0;
  #closes = false;
  #chunked = false;
  #length = -1;

  constructor(sender: Sender, firstLine: string) {
    this.#sender = sender;
    this.text = firstLine;
  }

  static addUnchecked(head: Head, name: string, value: unknown): void {
    const key = keyOf(name);
    if (typeof value === "string") validateHeaderValue(name, value, head.#sender.lenient);
    head.add(key, name, value);
  }

  /** `name` has been checked, and so has `value` if it is a string. An object may have changed since. */
  add(key: string, name: string, value: unknown): void {
    if (typeof value === "string") return this.#addLine(key, name, value);
    if (typeof value === "number") return this.#addLine(key, name, `${value}`);
    let values = Array.isArray(value) ? value : [value];
    if (values.length > 1 && (key === "cookie" || this.#sender.joined?.has(key))) values = [values.join("; ")];
    for (const each of values) {
      const text = each === undefined ? each : `${each}`;
      validateHeaderValue(name, text, this.#sender.lenient);
      this.#addLine(key, name, text!);
    }
  }

  #addLine(key: string, name: string, value: string): void {
    this.text += `${name}: ${value}\r\n`;
    const role = roleOf(key);
    this.#seen |= role;
    if (role === LENGTH) this.#length = Number(value);
    else if (role === CONNECTION) this.#closes ||= /\bclose\b/i.test(value);
    else if (role === CODING) this.#chunked ||= /\bchunked\b/i.test(value);
  }

  /** The peer must see the head before it gets the body. */
  get urgent(): boolean {
    return (this.#seen & EXPECT) !== 0;
  }

  /** Adds the fields that the program left to the runtime. */
  complete(): string {
    const sender = this.#sender;
    const { message } = sender;
    const seen = this.#seen;
    // Some clients would wait for the chunks, and others take them for the next response.
    const ambiguous = this.#chunked && (message.statusCode === 204 || message.statusCode === 304);
    const framing = seen & (LENGTH | CODING) ? "" : this.#framing();
    const chunked = this.#chunked && !ambiguous;
    if (seen & TRAILER && !chunked) throw errors.trailersNeedChunks();

    const delimited = !sender.hasBody || framing !== "" || (seen & (LENGTH | CODING)) !== 0 || sender.isRequest;
    if (seen & CONNECTION) message.shouldKeepAlive = !this.#closes;
    if (ambiguous || !delimited) message.shouldKeepAlive = false;
    message.chunkedEncoding = chunked;
    if (this.#length >= 0) sender.length = this.#length;
    if (message.sendDate && !(seen & DATE)) this.text += dateLine();
    if (!((seen | sender.removed) & CONNECTION)) this.text += this.#persistence();
    return `${this.text}${framing}\r\n`;
  }

  #framing(): string {
    const { hasBody, message, length, removed } = this.#sender;
    if (!hasBody || !message.useChunkedEncodingByDefault) return "";
    if (length >= 0 && !(this.#seen & TRAILER) && !(removed & LENGTH)) return `Content-Length: ${length}\r\n`;
    this.#chunked = !(removed & CODING);
    return this.#chunked ? "Transfer-Encoding: chunked\r\n" : "";
  }

  #persistence(): string {
    const { message, keepAliveLines } = this.#sender;
    if (!message.shouldKeepAlive || message.maxRequestsOnConnectionReached) return "Connection: close\r\n";
    return this.#seen & KEEP_ALIVE || keepAliveLines === "" ? "Connection: keep-alive\r\n" : keepAliveLines;
  }
}
