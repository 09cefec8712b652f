// `IncomingMessage`. Most requests have no body, and many are answered without a look at their fields,
// so its fields and its stream are each set up at their first use.

import { nextTick } from "../../event_loop/ticks.ts";
import defer * as abort from "../../web/abort.ts";
import { Readable } from "../stream/readable.ts";
import type { ReadableState } from "../stream/readable_state.ts";
import { type Callback, defineMembers, inherit, type StreamLike } from "../stream/stream.ts";
import type { Parser } from "./parser.ts";
import { addField, combineFields, type Fields, groupFields, splitFields } from "./received_fields.ts";
import { VERSION_1_1 } from "./syntax.ts";

export const INTAKE = Symbol("intake");

export interface IncomingMessage extends Readable {
  [INTAKE]: Intake;
  _events: object | undefined;
  _eventsCount: number;
  socket: StreamLike;
  httpVersion: string | null;
  httpVersionMajor: number | null;
  httpVersionMinor: number | null;
  complete: boolean;
  aborted: boolean;
  upgrade: boolean | null;
  url: string;
  method: string | null;
  statusCode: number | null;
  statusMessage: string | null;
  joinDuplicateHeaders: boolean | undefined;
  headers: Fields;
  rawHeaders: string[];
  rawTrailers: string[];
  req?: StreamLike;
}

/** What a connection does to the message that it is receiving. */
export class Intake {
  readonly message: IncomingMessage;
  head = "";
  trailerText = "";
  views: Record<string, unknown> | undefined = undefined;
  rawHeaders: string[] | undefined = undefined;
  headers: Fields | undefined = undefined;
  state: ReadableState | undefined = undefined;
  /** Lets the connection read on. */
  source: { wantMore(): void } | undefined = undefined;
  /** The program has asked for the body. */
  consumed = false;
  /** The body is being thrown away. */
  discarded = false;
  /** The message came to its end, and closed, before it had a stream. */
  #spent = false;
  #controller: InstanceType<typeof abort.AbortController> | undefined = undefined;
  #abandoned = false;

  constructor(message: IncomingMessage) {
    this.message = message;
  }

  openStream(): ReadableState {
    const { message } = this;
    Reflect.apply(Readable, message, [{ highWaterMark: message.socket?.readableHighWaterMark }]);
    const state = this.state!;
    const { life } = state;
    // Nothing is read ahead, so a call of `_read` shows that the program wants the body.
    state.readingMore = true;
    state.ended = message.complete && this.source !== undefined;
    if (this.#spent) state.endEmitted = life.destroyed = life.closed = life.closeEmitted = true;
    return state;
  }

  begin(parser: Parser, source: { wantMore(): void }, joinDuplicateHeaders: boolean | undefined): void {
    const { message } = this;
    const minor = parser.flags & VERSION_1_1;
    this.head = parser.head;
    this.source = source;
    message.httpVersionMajor = 1;
    message.httpVersionMinor = minor;
    message.httpVersion = minor === 1 ? "1.1" : "1.0";
    message.upgrade = false;
    message.joinDuplicateHeaders = joinDuplicateHeaders;
  }

  /** Returns whether there is room for more. */
  push(chunk: Buffer): boolean {
    return this.discarded || this.message.push(chunk);
  }

  end(trailers: string): void {
    if (trailers !== "") {
      this.trailerText = trailers;
      this.views = undefined;
    }
    this.message.complete = true;
    if (this.state !== undefined) this.message.push(null);
  }

  /** Ends a message that has no body, with no event. */
  skip(): void {
    this.discarded = this.#spent = true;
    if (this.state !== undefined) this.openStream();
  }

  /** Nobody will read the body, which must still be taken off the connection. */
  discard(): void {
    const { message } = this;
    if (this.discarded) return;
    if (this.state === undefined && message.complete && message._events === undefined) return this.skip();
    this.discarded = true;
    message.removeAllListeners("data");
    message.resume();
    this.source?.wantMore();
  }

  get signal(): unknown {
    this.#controller ??= new abort.AbortController();
    if (this.#abandoned) this.#controller.abort();
    return this.#controller.signal;
  }

  /** The exchange was cut short. */
  abandon(): void {
    this.#abandoned = true;
    this.#controller?.abort();
  }
}

export const IncomingMessage = function IncomingMessage(this: IncomingMessage, socket: StreamLike) {
  this[INTAKE] = new Intake(this);
  this._events = undefined;
  this._eventsCount = 0;
  this.socket = socket;
  this.httpVersionMajor = this.httpVersionMinor = this.httpVersion = null;
  this.complete = this.aborted = false;
  this.upgrade = null;
  this.url = "";
  this.method = this.statusCode = this.statusMessage = null;
  this.joinDuplicateHeaders = false;
} as unknown as { new (socket: StreamLike): IncomingMessage; prototype: IncomingMessage };

inherit(IncomingMessage, Readable);

/** Packages also make messages from the prototype alone, and assign their fields. */
const intakeOf = (message: IncomingMessage): Intake => (message[INTAKE] ??= new Intake(message));

defineMembers(IncomingMessage.prototype, {
  get _readableState() {
    const intake = this[INTAKE];
    return intake?.state ?? intake?.openStream();
  },
  set _readableState(state) {
    intakeOf(this).state = state;
  },

  get rawHeaders() {
    const intake = this[INTAKE];
    if (intake === undefined) return [];
    return (intake.rawHeaders ??= splitFields(intake.head, intake.head.indexOf("\n") + 1));
  },
  set rawHeaders(raw) {
    intakeOf(this).rawHeaders = raw;
  },

  get headers() {
    const intake = this[INTAKE];
    if (intake === undefined) return {};
    return (intake.headers ??= combineFields(this.rawHeaders, this.joinDuplicateHeaders));
  },
  set headers(fields) {
    intakeOf(this).headers = fields;
  },

  get connection() {
    return this.socket;
  },
  set connection(socket) {
    this.socket = socket;
  },

  get signal() {
    return this[INTAKE]?.signal;
  },

  get _dumped() {
    return this[INTAKE]?.discarded;
  },

  setTimeout(milliseconds: number, callback?: () => void) {
    if (callback) this.on("timeout", callback);
    this.socket.setTimeout(milliseconds);
    return this;
  },

  _read() {
    const intake = this[INTAKE];
    if (!intake.consumed) intake.state!.readingMore = false;
    intake.consumed = true;
    intake.source?.wantMore();
  },

  _destroy(error: unknown, callback: Callback) {
    const { socket } = this;
    // As the connection can fail at any time, a message that nobody watches fails quietly.
    const report = () => callback(this.listenerCount("error") > 0 ? error : null);
    if (!this.readableEnded || !this.complete) {
      this.aborted = true;
      this.emit("aborted");
      this[INTAKE].abandon();
      this[INTAKE].discard();
      if (socket?.once && socket.destroy && !socket.destroyed) {
        socket.once("close", () => nextTick(report));
        return void socket.destroy(error);
      }
    }
    nextTick(report);
  },

  _dump() {
    this[INTAKE].discard();
  },

  _addHeaderLine(name: string, value: string, fields: Fields) {
    addField(fields, name, value, this.joinDuplicateHeaders);
  },
});

/** Defines a rarely used property, which is worked out once and can be assigned. */
function defineView(name: string, make: (message: IncomingMessage) => unknown): void {
  Object.defineProperty(IncomingMessage.prototype, name, {
    get(this: IncomingMessage) {
      return this[INTAKE] && ((this[INTAKE].views ??= {})[name] ??= make(this));
    },
    set(this: IncomingMessage, value: unknown) {
      (intakeOf(this).views ??= {})[name] = value;
    },
    configurable: true,
  });
}

defineView("client", (message) => message.socket);
defineView("headersDistinct", (message) => groupFields(message.rawHeaders));
defineView("rawTrailers", (message) => splitFields(message[INTAKE].trailerText, 0));
defineView("trailers", (message) => combineFields(message.rawTrailers, message.joinDuplicateHeaders));
defineView("trailersDistinct", (message) => groupFields(message.rawTrailers));
