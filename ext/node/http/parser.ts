// Cuts the bytes of a connection into messages. Unlike Node's parser, it takes HTTP/1.0 and 1.1 only.

import { op_http_parse } from "ext:ops";
import { Buffer } from "../buffer/buffer.ts";
import defer * as errors from "./errors.ts";
import { METHODS } from "./names.ts";
import { CHUNK_LINE, CHUNKED, HAS_CODING, HAS_LENGTH, INSECURE, REQUEST, RESPONSE, TRAILERS } from "./syntax.ts";
import { leniencyOf, maxHeaderSize, type ParserOptions } from "./syntax.ts";

/** What the parser reports to. None of these may throw. */
export interface Receiver {
  /** The parser's public fields describe the head. Returns whether a body may follow. */
  onHead(): boolean;
  onBody(chunk: Buffer): void;
  /** `trailers` is their text, if there are any. */
  onEnd(trailers: string): void;
  onFault(error: Error): void;
  /** After `stop`, this gets the bytes that were left. */
  onStop(rest: Buffer): void;
}

// States, beside the kinds of text.
const SIZED_BODY = 4;
const CHUNK = 5;
const CR_AFTER_CHUNK = 6;
const LF_AFTER_CHUNK = 7;
const BODY_UNTIL_CLOSE = 8;
const CLOSED = 9;
const FAILED = 10;
const STOPPED = 11;

const CR = 13;
const LF = 10;
const DEFAULT_MAX_FIELDS = 1000;
const KNOWN_METHODS = new Map(METHODS.map((method) => [method, method]));
const BAD_METHOD = ["INVALID_METHOD", "Invalid method encountered"] as const;
const facts = new Float64Array(6);

/** How many bytes from `start` on agree with some method and the space after it. */
function methodPrefix(bytes: Buffer, start: number): { length: number; possible: boolean } {
  const text = bytes.toString("latin1", start, start + 16).replace(/ .*/s, " ");
  let { length } = text;
  while (!METHODS.some((method) => `${method} `.startsWith(text.slice(0, length)))) length--;
  return { length, possible: length === text.length };
}

/** Text that came in several reads. */
class Fragments {
  #memory = Buffer.alloc(0);
  length = 0;
  /** How many bytes have been parsed in vain. */
  #wasted = 0;

  /**
   * Returns the text so far, if it is worth parsing: when it may be whole, or else as often as keeps the
   * work linear in its length, so that faults show early.
   */
  add(bytes: Buffer, start: number, oneLine: boolean): Buffer | undefined {
    const before = this.length;
    this.length += bytes.length - start;
    if (this.length > this.#memory.length) this.#memory = Buffer.concat([this.#memory], this.length * 2);
    bytes.copy(this.#memory, before, start);
    const text = this.#memory.subarray(0, this.length);
    const recent = text.subarray(Math.max(before - 2, 0));
    const mayBeWhole = oneLine ? recent.includes(LF) : recent.includes("\n\r\n") || recent.includes("\n\n");
    if (!mayBeWhole && this.#wasted > 4096 + 8 * this.length) return undefined;
    this.#wasted += this.length;
    return text;
  }
}

export class Parser {
  // Of the latest head.
  head = "";
  flags = 0;
  method = "";
  status = 0;
  /** The target of a request, or the reason of a response. */
  label = "";

  readonly #kind: number;
  readonly #receiver: Receiver;
  readonly #leniency: number;
  readonly #maxSize: number;
  readonly #maxFields: number;
  #state: number;
  /** Of the body or the chunk. */
  #remaining = 0;
  #fragments: Fragments | undefined = undefined;
  #fault: Error | undefined = undefined;
  #last = false;
  /** A stream in the same thread can answer a write at once. What it sends meanwhile waits here. */
  #backlog: Buffer[] | undefined = undefined;
  #busy = false;
  #lent = false;

  constructor(kind: typeof REQUEST | typeof RESPONSE, options: ParserOptions, receiver: Receiver) {
    this.#state = this.#kind = kind;
    this.#receiver = receiver;
    this.#leniency = leniencyOf(options);
    this.#maxSize = Math.min(options.maxHeaderSize || maxHeaderSize, 2 ** 28);
    const count = options.maxHeadersCount ?? DEFAULT_MAX_FIELDS;
    this.#maxFields = count > 0 ? count : Infinity;
  }

  /** No part of a next message has come. */
  get idle(): boolean {
    return (this.#state === this.#kind || this.#state === CLOSED) && this.#fragments === undefined;
  }

  /** No message may follow the current one. */
  expectNoMore(): void {
    this.#last = this.#leniency !== INSECURE;
  }

  /** What follows is not HTTP, or not this parser's. */
  stop(): void {
    this.#state = STOPPED;
  }

  /** Bytes that are `lent` last only until this returns. */
  feed(bytes: Buffer, lent: boolean): void {
    if (this.#busy) return void (this.#backlog ??= []).push(Buffer.from(bytes));
    if (this.#state === STOPPED) return;
    this.#busy = true;
    this.#lent = lent;
    let at = 0;
    while (at < bytes.length && this.#state < FAILED) at = this.#step(bytes, at);
    const backlog = this.#backlog;
    this.#backlog = undefined;
    this.#busy = false;
    if (this.#state === STOPPED) {
      this.#receiver.onStop(Buffer.concat([bytes.subarray(at), ...(backlog ?? [])]));
    } else if (this.#state === FAILED) {
      this.#receiver.onFault(Object.assign(this.#fault!, { bytesParsed: at, rawPacket: Buffer.from(bytes) }));
    } else if (backlog !== undefined) {
      this.feed(Buffer.concat(backlog), false);
    }
  }

  /** The peer has sent all. Returns the error, if that cuts a message short. */
  finish(): Error | undefined {
    if (this.#state === BODY_UNTIL_CLOSE) this.#end("");
    if (this.idle || this.#state >= FAILED) return undefined;
    this.#fail("INVALID_EOF_STATE", "Invalid EOF state");
    return this.#fault;
  }

  /** Takes what the state calls for, and returns where that ends. */
  #step(bytes: Buffer, at: number): number {
    switch (this.#state) {
      case REQUEST:
      case RESPONSE:
        return this.#fragments === undefined && (bytes[at] === CR || bytes[at] === LF) ? at + 1 : this.#text(bytes, at);
      case CHUNK_LINE:
      case TRAILERS:
        return this.#text(bytes, at);
      case CR_AFTER_CHUNK:
      case LF_AFTER_CHUNK:
        return this.#chunkEnd(bytes[at]) ? at + 1 : at;
      case CLOSED:
        if (bytes[at] !== CR && bytes[at] !== LF) this.#fail("CLOSED_CONNECTION", "Data after `Connection: close`");
        return at + 1;
      default:
        return this.#body(bytes, at);
    }
  }

  #fail(code: string, reason: string): void {
    this.#state = FAILED;
    this.#fault = errors.unparsable(code, reason);
  }

  #text(bytes: Buffer, at: number): number {
    const state = this.#state;
    const earlier = this.#fragments?.length ?? 0;
    const source = earlier === 0 ? bytes : this.#fragments!.add(bytes, at, state === CHUNK_LINE);
    if (source === undefined) return bytes.length;
    const start = earlier === 0 ? at : 0;
    const text = op_http_parse(source, start, state, this.#leniency, this.#maxSize, facts);

    if (typeof text !== "string" || (state === REQUEST && !this.#takeMethod(text))) {
      const method = state === REQUEST ? methodPrefix(source, start) : undefined;
      if (method?.possible === false) {
        this.#fail(...BAD_METHOD);
        return at + Math.max(method.length - earlier, 0);
      }
      if (typeof text === "object") {
        const sound = text[0] === "HEADER_OVERFLOW" ? source.length - start : this.#soundLength(source, start);
        this.#fail(text[0], text[1]);
        return at + Math.max(sound - earlier, 0);
      }
      if (earlier === 0) (this.#fragments = new Fragments()).add(bytes, at, false);
      return bytes.length;
    }

    this.#fragments = undefined;
    if (state === CHUNK_LINE) this.#state = (this.#remaining = facts[1]) > 0 ? CHUNK : TRAILERS;
    else if (facts[5] > this.#maxFields) this.#fail("HEADER_OVERFLOW", "Header overflow");
    else if (state === TRAILERS) this.#end(facts[5] > 0 ? this.#unfold(text) : "");
    else this.#begin(text);
    return at + text.length - earlier;
  }

  /** How much of a faulty text comes before the fault. httparse does not say. */
  #soundLength(source: Buffer, start: number): number {
    let [sound, faulty] = [start, source.length];
    while (faulty - sound > 1) {
      const middle = (sound + faulty) >>> 1;
      const text = op_http_parse(source.subarray(0, middle), start, this.#state, this.#leniency, this.#maxSize, facts);
      if (text === undefined) sound = middle;
      else faulty = middle;
    }
    return sound - start;
  }

  #takeMethod(head: string): boolean {
    this.method = head.startsWith("GET ") ? "GET" : (KNOWN_METHODS.get(head.slice(0, head.indexOf(" "))) ?? "");
    return this.method !== "";
  }

  #unfold(text: string): string {
    return this.#leniency === INSECURE ? text.replace(/\r?\n(?=[ \t])/g, "") : text;
  }

  #begin(head: string): void {
    const flags = (this.flags = facts[0] | 0);
    const length = facts[1];
    this.status = facts[2] | 0;
    this.label = head.slice(facts[3] | 0, facts[4] | 0);
    this.head = this.#unfold(head);
    this.#state = SIZED_BODY;
    const mayHaveBody = this.#receiver.onHead();
    if (this.#state === STOPPED) return;

    if (!mayHaveBody) {
      this.#end("");
    } else if (flags & CHUNKED) {
      this.#state = CHUNK_LINE;
    } else if (flags & HAS_CODING && this.#kind === REQUEST && this.#leniency !== INSECURE) {
      this.#fail("INVALID_TRANSFER_ENCODING", "Request has invalid `Transfer-Encoding`");
    } else if (flags & HAS_CODING || (this.#kind === RESPONSE && !(flags & HAS_LENGTH))) {
      this.#state = BODY_UNTIL_CLOSE;
      this.#remaining = Infinity;
    } else if (length > 0) {
      this.#remaining = length;
    } else {
      this.#end("");
    }
  }

  #body(bytes: Buffer, at: number): number {
    const size = Math.min(this.#remaining, bytes.length - at);
    this.#remaining -= size;
    const chunk = size === bytes.length ? bytes : bytes.subarray(at, at + size);
    this.#receiver.onBody(this.#lent ? Buffer.from(chunk) : chunk);
    if (this.#remaining === 0) {
      if (this.#state === CHUNK) this.#state = CR_AFTER_CHUNK;
      else if (this.#state === SIZED_BODY) this.#end("");
    }
    return at + size;
  }

  #chunkEnd(byte: number): boolean {
    if (this.#state === CR_AFTER_CHUNK && byte === CR) this.#state = LF_AFTER_CHUNK;
    else if (byte !== LF) this.#fail("STRICT", "Expected LF after chunk data");
    else if (this.#state === LF_AFTER_CHUNK || this.#leniency === INSECURE) this.#state = CHUNK_LINE;
    else this.#fail("CR_EXPECTED", "Missing expected CR after chunk data");
    return this.#state !== FAILED;
  }

  #end(trailers: string): void {
    this.#state = this.#last ? CLOSED : this.#kind;
    this.#receiver.onEnd(trailers);
  }
}
