// `ServerResponse`.

import { invalidArgValue, outOfRange } from "../../base/errors.ts";
import { validateInteger, validateObject } from "../../base/validate.ts";
import { type Callback, defineMembers, inherit, type StreamLike } from "../stream/stream.ts";
import defer * as formatting from "../util/format.ts";
import { responseCreated } from "./channels.ts";
import defer * as errors from "./errors.ts";
import { forEachField, Head } from "./head.ts";
import type { IncomingMessage } from "./incoming.ts";
import { STATUS_CODES } from "./names.ts";
import { OutgoingMessage, SENDER } from "./outgoing.ts";
import { isText } from "./validation.ts";

export interface ServerResponse extends OutgoingMessage {
  req: IncomingMessage;
  statusCode: number;
  statusMessage: string | undefined;
  /** The client waits for "100 Continue", and may or may not send its body without. */
  _expect_continue: boolean;
  writeHead(status: number, reason?: unknown, fields?: unknown): this;
  writeContinue(): void;
  writeInformation(status: number, fields?: unknown, callback?: Callback): void;
}

export const ServerResponse = function ServerResponse(this: ServerResponse, req: IncomingMessage, options?: object) {
  OutgoingMessage.call(this, options);
  this.req = req;
  this.sendDate = true;
  this._expect_continue = false;
  if (req.method === "HEAD") this[SENDER].hasBody = false;
  if (req.httpVersionMajor! < 1 || req.httpVersionMinor! < 1) {
    this.useChunkedEncodingByDefault = /\bchunked\b/i.test(req.headers?.te as string);
    this.shouldKeepAlive = false;
  }
  if (responseCreated.hasSubscribers) responseCreated.publish({ request: req, response: this });
} as unknown as { new (req: IncomingMessage, options?: object): ServerResponse; prototype: ServerResponse };

inherit(ServerResponse, OutgoingMessage);

const LINK = /^<[^>\r\n]*>(?:\s*;\s*[^;"\s=]+(?:=(?:"[^"]*"|[^;"\s]*))?)*$/;
const LINK_EXAMPLE = 'must be an array or string of format "</styles.css>; rel=preload; as=style"';

function statusLine(status: number, reason: string): string {
  if (status === 200 && reason === "OK") return "HTTP/1.1 200 OK\r\n";
  const line = `HTTP/1.1 ${status} ${reason}`;
  if (!isText(line)) throw errors.invalidCharacter("statusMessage");
  return `${line}\r\n`;
}

/** Fields given to `writeHead` replace those of their names, but not each other. */
function overrideFields(response: ServerResponse, fields: unknown): void {
  if (!Array.isArray(fields)) {
    return forEachField(fields, (to, name, value) => name && to.setHeader(name, value), response);
  }
  forEachField(fields, (to, name) => name && to.removeHeader(name), response);
  forEachField(fields, (to, name, value) => name && to.appendHeader(name, value), response);
}

/** For a socket that the program assigned. A server's own connection tells its responses itself. */
function onSocketClose(this: StreamLike): void {
  this._httpMessage?.[SENDER].close();
}

defineMembers(ServerResponse.prototype, {
  statusCode: 200,
  statusMessage: undefined,

  writeHead(status: number, reason?: unknown, fields?: unknown) {
    if (this._header) throw errors.headersSent("write");
    const code = status | 0;
    if (code < 100 || code > 999) throw errors.invalidStatus(formatting.format("%s", status));
    if (typeof reason === "string") {
      this.statusMessage = reason;
    } else {
      this.statusMessage ||= STATUS_CODES[code] ?? "unknown";
      fields ??= reason;
    }
    this.statusCode = code;
    const sender = this[SENDER];
    const line = statusLine(code, this.statusMessage);
    if (fields && sender.fields !== undefined) {
      overrideFields(this, fields);
      fields = undefined;
    }
    if (code < 200 || code === 204 || code === 304) sender.hasBody = false;
    if (this._expect_continue) this.shouldKeepAlive = false;
    sender.writeHead(line, fields);
    return this;
  },

  _implicitHeader() {
    this.writeHead(this.statusCode);
  },

  writeInformation(status: number, fields?: unknown, callback?: Callback) {
    if (typeof fields === "function") [fields, callback] = [undefined, fields as Callback];
    if (this._header) throw errors.headersSent("write");
    validateInteger(status, "statusCode", 100, 199);
    if (status === 101) throw outOfRange("statusCode", "other than 101", status);
    const head = new Head(this[SENDER], statusLine(status, STATUS_CODES[status] ?? "unknown"));
    forEachField(fields, Head.addUnchecked, head);
    if (status === 100) this._expect_continue = false;
    this[SENDER].sendRaw(`${head.text}\r\n`, "latin1", callback);
  },

  writeContinue(callback?: Callback) {
    this.writeInformation(100, undefined, callback);
  },

  writeProcessing(callback?: Callback) {
    this.writeInformation(102, undefined, callback);
  },

  writeEarlyHints(hints: Record<string, unknown>, callback?: Callback) {
    validateObject(hints, "hints");
    const { link, ...others } = hints;
    const links = [link ?? []].flat();
    for (const each of links) {
      if (typeof each !== "string" || !LINK.test(each)) throw invalidArgValue("hints", each, LINK_EXAMPLE);
    }
    if (links.length > 0) this.writeInformation(103, { Link: links.join(", "), ...others }, callback);
  },

  assignSocket(socket: StreamLike) {
    if (socket._httpMessage) throw errors.socketAssigned();
    socket.on("close", onSocketClose);
    this[SENDER].attach(socket);
    this.emit("socket", socket);
    this[SENDER].flush();
  },

  detachSocket(socket: StreamLike) {
    socket.removeListener("close", onSocketClose);
    socket._httpMessage = this.socket = null;
  },
});
