// `OutgoingMessage`, the base of a server's response and a client's request. Its members check arguments
// and leave the work to `Sender`. As streams are, it is a function: packages apply it to objects of their own.

import { invalidArgType } from "../../base/errors.ts";
import { validateString } from "../../base/validate.ts";
import defer * as streamErrors from "../stream/errors.ts";
import { type Callback, defineMembers, inherit, Stream, type StreamLike } from "../stream/stream.ts";
import defer * as errors from "./errors.ts";
import { DATE, forEachField, roleOf } from "./head.ts";
import { Sender } from "./sender.ts";
import { isText, keyOf, validateHeaderName, validateHeaderValue } from "./validation.ts";

export const SENDER = Symbol("sender");

export interface OutgoingMessage extends NodeJS.EventEmitter {
  [SENDER]: Sender;
  _events: object | undefined;
  _eventsCount: number;
  /** The text of the head, once that is settled. */
  _header: string | null;
  socket: StreamLike;
  writable: boolean;
  destroyed: boolean;
  /** `end` has been called. */
  finished: boolean;
  sendDate: boolean;
  shouldKeepAlive: boolean;
  chunkedEncoding: boolean;
  useChunkedEncodingByDefault: boolean;
  strictContentLength: boolean;
  maxRequestsOnConnectionReached: boolean;
  statusCode?: number;

  _implicitHeader(): void;
  setHeader(name: string, value: unknown): this;
  appendHeader(name: string, value: unknown): this;
  getHeader(name: string): any;
  removeHeader(name: string): void;
  uncork(): void;
  end(chunk?: unknown): this;
  destroy(error?: unknown): this;
}

export const OutgoingMessage = function OutgoingMessage(this: OutgoingMessage, options?: Record<string, any>) {
  const sender = (this[SENDER] = new Sender(this));
  this._events = undefined;
  this._eventsCount = 0;
  this._header = this.socket = null;
  this.writable = this.shouldKeepAlive = this.useChunkedEncodingByDefault = true;
  this.destroyed = this.finished = this.sendDate = this.chunkedEncoding = false;
  this.strictContentLength = this.maxRequestsOnConnectionReached = false;
  sender.highWaterMark = options?.highWaterMark;
  sender.refusesNeedlessBody = options?.rejectNonStandardBodyWrites === true;
} as unknown as { (this: object, options?: object): void; new (): OutgoingMessage; prototype: OutgoingMessage };

inherit(OutgoingMessage, Stream);

/** The `uniqueHeaders` option, for `Sender.joined`. */
export const joinedKeys = (names: unknown): Set<string> | undefined =>
  Array.isArray(names) ? new Set(names.map((name) => name.toLowerCase())) : undefined;

function lookUp(message: OutgoingMessage, name: unknown): [string, any] | undefined {
  validateString(name, "name");
  return message[SENDER].fields?.get(name.toLowerCase());
}

const entriesOf = (message: OutgoingMessage) => [...(message[SENDER].fields ?? [])];

function addTrailer(sender: Sender, name: string, value: unknown): void {
  validateHeaderName(name, "Trailer name");
  const values = Array.isArray(value) ? value : [value];
  for (const each of sender.joined?.has(name.toLowerCase()) ? [values.join("; ")] : values) {
    const text = `${each}`;
    if (!isText(text, sender.lenient)) throw errors.invalidCharacter("trailer content", name);
    sender.trailers += `${name}: ${text}\r\n`;
  }
}

/** Calls `use` with the message's socket, now or once it has one. */
export function withSocket(message: OutgoingMessage, use: (socket: StreamLike) => void): void {
  if (message.socket) use(message.socket);
  else message.once("socket", use);
}

defineMembers(OutgoingMessage.prototype, {
  setHeader(name: string, value: unknown) {
    if (this._header) throw errors.headersSent("set");
    const sender = this[SENDER];
    const key = keyOf(name);
    validateHeaderValue(name, value, sender.lenient);
    (sender.fields ??= new Map()).set(key, [name, value]);
    return this;
  },

  setHeaders(headers: Map<string, unknown>) {
    if (this._header) throw errors.headersSent("set");
    if (Array.isArray(headers) || typeof headers?.keys !== "function" || typeof headers.get !== "function") {
      throw invalidArgType("headers", ["Headers", "Map"], headers);
    }
    // `Headers` lists each cookie by itself.
    const cookies = [];
    for (const [name, value] of headers) {
      if (name === "set-cookie") cookies.push(value);
      else this.setHeader(name, value);
    }
    return cookies.length > 0 ? this.setHeader("set-cookie", cookies.flat()) : this;
  },

  appendHeader(name: string, value: unknown) {
    if (this._header) throw errors.headersSent("append");
    const sender = this[SENDER];
    const field = sender.fields?.get(keyOf(name));
    if (field === undefined) return this.setHeader(name, value);
    validateHeaderValue(name, value, sender.lenient);
    field[1] = [field[1], value].flat();
    return this;
  },

  removeHeader(name: string) {
    validateString(name, "name");
    if (this._header) throw errors.headersSent("remove");
    const key = name.toLowerCase();
    const sender = this[SENDER];
    sender.removed |= roleOf(key);
    sender.fields?.delete(key);
    if (roleOf(key) === DATE) this.sendDate = false;
  },

  getHeader(name: string) {
    return lookUp(this, name)?.[1];
  },
  hasHeader(name: string) {
    return lookUp(this, name) !== undefined;
  },
  getHeaderNames() {
    return entriesOf(this).map(([key]) => key);
  },
  getRawHeaderNames() {
    return entriesOf(this).map(([, [name]]) => name);
  },
  getHeaders() {
    const headers = Object.create(null);
    for (const [key, [, value]] of entriesOf(this)) headers[key] = value;
    return headers;
  },

  addTrailers(trailers: object) {
    if (typeof trailers !== "object" || trailers === null) throw invalidArgType("headers", "object", trailers);
    this[SENDER].trailers = "";
    forEachField(trailers, addTrailer, this[SENDER]);
  },

  _implicitHeader() {
    throw streamErrors.notImplemented("_implicitHeader()");
  },

  flushHeaders() {
    if (!this._header) this._implicitHeader();
    if (!this[SENDER].headSent) this[SENDER].send("", "latin1", undefined);
  },

  write(chunk: unknown, encoding?: string | Callback, callback?: Callback) {
    if (typeof encoding === "function") return this[SENDER].write(chunk, undefined, encoding);
    return this[SENDER].write(chunk, encoding, typeof callback === "function" ? callback : undefined);
  },

  end(chunk?: unknown, encoding?: string | Callback, callback?: Callback) {
    if (typeof chunk === "function") this[SENDER].end(undefined, undefined, chunk as Callback);
    else if (typeof encoding === "function") this[SENDER].end(chunk, undefined, encoding);
    else this[SENDER].end(chunk, encoding, typeof callback === "function" ? callback : undefined);
    return this;
  },

  cork() {
    this[SENDER].corked++;
    this.socket?.cork();
  },

  uncork() {
    if (this[SENDER].corked === 0) return;
    this[SENDER].corked--;
    this.socket?.uncork();
  },

  setTimeout(milliseconds: number, callback?: () => void) {
    if (callback) this.on("timeout", callback);
    withSocket(this, (socket) => socket.setTimeout(milliseconds));
    return this;
  },

  destroy(error?: unknown) {
    if (this.destroyed) return this;
    this.destroyed = true;
    this[SENDER].errored = error;
    withSocket(this, (socket) => socket.destroy(error));
    return this;
  },

  pipe() {
    this.emit("error", streamErrors.cannotPipe());
  },

  [Symbol.for("nodejs.rejection")](error: unknown) {
    this.destroy(error);
  },

  get connection() {
    return this.socket;
  },
  set connection(socket) {
    this.socket = socket;
  },

  // These are also read on prototypes, which have no sender.
  get headersSent() {
    return Boolean(this._header);
  },
  get closed() {
    return this[SENDER]?.closed;
  },
  get errored() {
    return this[SENDER]?.errored;
  },
  get outputSize() {
    return this[SENDER]?.heldSize;
  },
  get writableCorked() {
    return this[SENDER]?.corked;
  },
  get writableEnded() {
    return this.finished;
  },
  get writableFinished() {
    return this[SENDER]?.flushed;
  },
  get writableHighWaterMark() {
    return this[SENDER]?.mark;
  },
  get writableLength() {
    return this[SENDER]?.heldSize + (this.socket?.writableLength ?? 0);
  },
  get writableNeedDrain() {
    return !this.destroyed && !this.finished && this[SENDER]?.needDrain;
  },
  get writableObjectMode() {
    return false;
  },

  // Undocumented, but packages that stand in for a connection read them, as Fastify's `inject` does.
  get _hasBody() {
    return this[SENDER]?.hasBody;
  },
  set _hasBody(hasBody) {
    this[SENDER].hasBody = hasBody;
  },
  get _headerSent() {
    return this[SENDER]?.headSent;
  },
  set _headerSent(headSent) {
    this[SENDER].headSent = headSent;
  },
});
