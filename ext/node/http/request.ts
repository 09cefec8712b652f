// `ClientRequest`.

import { abortedBy, invalidArgType } from "../../base/errors.ts";
import { validateAbortSignal, validateBoolean, validateString } from "../../base/validate.ts";
import { getAsyncContext, setAsyncContext } from "../../event_loop/async_context.ts";
import { nextTick } from "../../event_loop/ticks.ts";
import defer * as signals from "../../web/abort.ts";
import defer * as urls from "../../web/url.ts";
import { Buffer } from "../buffer/buffer.ts";
import net from "../net.ts";
import { toTimeout } from "../net/socket.ts";
import { type Callback, defineMembers, inherit, type StreamLike } from "../stream/stream.ts";
import defer * as nodeUrl from "../url.ts";
import { Agent, connectBy, defaults } from "./agent.ts";
import { requestCreated } from "./channels.ts";
import defer * as errors from "./errors.ts";
import { emitError, Exchange } from "./exchange.ts";
import { type IncomingMessage, INTAKE } from "./incoming.ts";
import { joinedKeys, OutgoingMessage, SENDER, withSocket } from "./outgoing.ts";
import { leniencyOf, type ParserOptions, STRICT, takeParserOptions } from "./syntax.ts";
import { validateHeaderName } from "./validation.ts";

const PATH = Symbol("path");
const CONTEXT = Symbol("context");

export interface ClientRequest extends OutgoingMessage, ParserOptions {
  [PATH]: string;
  [CONTEXT]: unknown;
  agent: Agent | undefined;
  method: string;
  path: string;
  host: string;
  protocol: string;
  socketPath: string | undefined;
  timeout: number | undefined;
  res: IncomingMessage | null;
  aborted: boolean;
  reusedSocket: boolean;
  onSocket(socket: StreamLike, error?: unknown): void;
  setTimeout(milliseconds: number, callback?: () => void): this;
}

type Options = Record<string, any>;

/** These have no body unless the program frames one. */
const USUALLY_EMPTY = new Set(["GET", "HEAD", "DELETE", "OPTIONS", "TRACE", "CONNECT"]);

/** The options, and the callback, among the arguments of `request`. */
export function readArguments(input: any, options: any, callback: any): [Options, Callback | undefined] {
  if (typeof input === "string") input = new urls.URL(input);
  let fromUrl;
  if (input?.href && urls.isURL(input)) fromUrl = nodeUrl.default.urlToHttpOptions(input);
  else [options, callback] = [input, options];
  return typeof options === "function" ? [{ ...fromUrl }, options] : [{ ...fromUrl, ...options }, callback];
}

function chooseAgent({ agent, createConnection }: Options, fallback: Agent): Agent | undefined {
  if (agent === false) return new (fallback.constructor as typeof Agent)();
  if (agent === undefined || agent === null) return typeof createConnection === "function" ? undefined : fallback;
  if (typeof agent.addRequest === "function") return agent;
  throw invalidArgType("options.agent", ["Agent-like Object", "undefined", "false"], agent);
}

function hostOption(options: Options, name: string): string | undefined {
  const value = options[name] ?? undefined;
  if (value === undefined || typeof value === "string") return value;
  throw invalidArgType(`options.${name}`, ["string", "undefined", "null"], value);
}

function setInitialFields(request: ClientRequest, options: Options, defaultPort: unknown): void {
  const { headers, auth, host, port, setDefaultHeaders = true, setHost = setDefaultHeaders } = options;
  const sender = request[SENDER];
  validateBoolean(setDefaultHeaders, "options.setDefaultHeaders");
  if (!setDefaultHeaders) sender.removed = -1;
  if (Array.isArray(headers)) return sender.writeHead(requestLine(request), headers);

  for (const name of Object.keys(headers ?? {})) request.setHeader(name, headers[name]);
  if (setHost && !request.getHeader("host")) {
    const name = /^[^[].*:.*:|^::/.test(host) ? `[${host}]` : host;
    request.setHeader("Host", Number(port) === Number(defaultPort) ? name : `${name}:${port}`);
  }
  if (auth && !request.getHeader("authorization")) {
    request.setHeader("Authorization", `Basic ${Buffer.from(auth).toString("base64")}`);
  }
  if (request.getHeader("expect")) request._implicitHeader();
}

function requestLine({ method, path }: ClientRequest): string {
  validateHeaderName(method, "Method");
  return `${method} ${path} HTTP/1.1\r\n`;
}

function followSignal(request: ClientRequest, signal: AbortSignal): void {
  const abort = () => request.destroy(abortedBy(signal));
  if (signal.aborted) abort();
  else request.once("close", signals.addAbortListener(signal, abort)[Symbol.dispose]);
}

export const ClientRequest = function ClientRequest(this: ClientRequest, input: any, more?: any, last?: any) {
  OutgoingMessage.call(this);
  const [{ signal, ...options }, callback] = readArguments(input, more, last);
  const sender = this[SENDER];
  const fallback: Agent = options._defaultAgent ?? defaults.agent;
  const agent = (this.agent = chooseAgent(options, fallback));
  const expected = agent?.protocol || fallback.protocol;
  this.path = options.path || "/";
  this.protocol = options.protocol || fallback.protocol;
  if (this.protocol !== expected) throw errors.invalidProtocol(this.protocol, expected);
  const defaultPort = options.defaultPort || agent?.defaultPort;
  options.port ||= defaultPort || 80;
  this.host = options.host = hostOption(options, "hostname") || hostOption(options, "host") || "localhost";
  this.socketPath = options.socketPath;
  this.timeout = options.timeout === undefined ? undefined : toTimeout(options.timeout, "timeout");
  validateAbortSignal(signal, "options.signal");

  const method = options.method ?? "";
  validateString(method, "options.method");
  if (method !== "") validateHeaderName(method, "Method");
  this.method = method.toUpperCase() || "GET";
  takeParserOptions(this, options);
  this.useChunkedEncodingByDefault = !USUALLY_EMPTY.has(this.method);
  this.shouldKeepAlive = agent !== undefined && (Boolean(agent.keepAlive) || Number.isFinite(agent.maxSockets));
  this.res = null;
  this.aborted = this.reusedSocket = false;
  this[CONTEXT] = getAsyncContext();
  sender.isRequest = true;
  sender.lenient = leniencyOf(this) !== STRICT;
  sender.highWaterMark = options.highWaterMark;
  sender.joined = joinedKeys(options.uniqueHeaders);
  if (callback) this.once("response", callback);
  setInitialFields(this, options, defaultPort);
  if (signal) followSignal(this, signal);
  requestCreated.publish({ request: this });

  if (agent !== undefined) return agent.addRequest(this, options);
  const connect = options.createConnection ?? net.createConnection;
  const settle = (error: unknown, socket: StreamLike) => this.onSocket(socket, error);
  try {
    connectBy((done) => connect({ ...options, path: options.socketPath }, done), settle);
  } catch (error) {
    settle(error, undefined);
  }
} as unknown as {
  new (input: unknown, options?: unknown, callback?: unknown): ClientRequest;
  prototype: ClientRequest;
};

inherit(ClientRequest, OutgoingMessage);

/** Ends a request that will never use a socket. */
function giveUp(request: ClientRequest, error: unknown): void {
  const sender = request[SENDER];
  if (sender.closed) return;
  request.destroyed = true;
  error ??= sender.errored ?? (request.aborted ? undefined : errors.connectionReset("socket hang up"));
  if (error) emitError(request, error);
  sender.close();
}

function begin(request: ClientRequest, socket: StreamLike, error: unknown): void {
  if (error || request.destroyed || socket.destroyed) {
    giveUp(request, error ?? socket.errored);
    if (request.agent && !error && socket?.writable) socket.emit("free");
    else socket?.destroy();
    return;
  }
  // oxlint-disable-next-line no-new -- its listeners keep it
  new Exchange(request, socket, request[CONTEXT]);
  if (request.timeout !== undefined && request.timeout !== socket.timeout) socket.setTimeout?.(request.timeout);
  request.emit("socket", socket);
  request[SENDER].flush();
}

/** Calls `use` with the request's socket, once that is connected. */
function whenConnected(request: ClientRequest, use: (socket: StreamLike) => void): void {
  withSocket(request, (socket) => (socket.connecting ? socket.once("connect", () => use(socket)) : use(socket)));
}

const ignore = (): void => {};

defineMembers(ClientRequest.prototype, {
  get path() {
    return this[PATH];
  },
  set path(value) {
    const path = String(value);
    if (/[^\x21-\xff]/.test(path)) throw errors.unescapedPath();
    this[PATH] = path;
  },

  _implicitHeader() {
    if (this._header) throw errors.headersSent("render");
    // Unframed, the body would be taken for the next request.
    if (this[SENDER].length > 0 && this.method !== "CONNECT" && !this.getHeader("upgrade")) {
      this.useChunkedEncodingByDefault = true;
    }
    this[SENDER].writeHead(requestLine(this));
  },

  /** How an agent answers `addRequest`. */
  onSocket(socket: StreamLike, error?: unknown) {
    const outer = getAsyncContext();
    // The program gets a tick in which to listen. An error meanwhile is reported then.
    const keep = (early: unknown) => void (error ??= early);
    socket?.on("error", keep);
    setAsyncContext(this[CONTEXT]);
    nextTick(() => {
      socket?.removeListener("error", keep);
      if (socket?.destroyed) socket.on("error", ignore);
      begin(this, socket, error);
    });
    setAsyncContext(outer);
  },

  abort() {
    if (!this.aborted) nextTick(() => this.emit("abort"));
    this.aborted = true;
    this.destroy();
  },

  destroy(error?: unknown) {
    if (this.destroyed) return this;
    this.destroyed = true;
    this[SENDER].errored = error;
    this.res?.[INTAKE].discard();
    this.socket?.destroy(error);
    return this;
  },

  setTimeout(milliseconds: number, callback?: () => void) {
    if (this.res?.readableEnded) return this;
    const timeout = toTimeout(milliseconds, "msecs");
    if (callback) this.once("timeout", callback);
    whenConnected(this, (socket) => socket.setTimeout(timeout));
    return this;
  },

  clearTimeout(callback?: () => void) {
    this.setTimeout(0, callback);
  },

  setNoDelay(noDelay?: boolean) {
    whenConnected(this, (socket) => socket.setNoDelay(noDelay));
  },

  setSocketKeepAlive(enable?: boolean, initialDelay?: number) {
    whenConnected(this, (socket) => socket.setKeepAlive(enable, initialDelay));
  },
});
