// `http.Server`.

import { outOfRange } from "../../base/errors.ts";
import { validateBoolean, validateFunction, validateInteger, validateObject } from "../../base/validate.ts";
import { captureRejectionSymbol } from "../events/emitter.ts";
import { Server as NetServer } from "../net/server.ts";
import { type Callback, defineMembers, inherit, isInstance, type StreamLike } from "../stream/stream.ts";
import type { IncomingMessage } from "./incoming.ts";
import { STATUS_CODES } from "./names.ts";
import { Site } from "./site.ts";
import { type ParserOptions, takeParserOptions } from "./syntax.ts";

const SITE = Symbol("site");

export interface Server extends NodeJS.EventEmitter, ParserOptions {
  [SITE]: Site;
  timeout: number;
  headersTimeout: number;
  requestTimeout: number;
  keepAliveTimeout: number;
  keepAliveTimeoutBuffer: number;
  connectionsCheckingInterval: number;
  maxRequestsPerSocket: number;
  requireHostHeader: boolean;
  rejectNonStandardBodyWrites: boolean;
  /** Whether a client that has ended its side still gets its responses. */
  httpAllowHalfOpen: boolean;
  shouldUpgradeCallback(request: IncomingMessage): boolean;
  closeIdleConnections(): void;
}

type Options = Record<string, any>;

function takeOptions(server: Server, options: Options): void {
  const duration = (name: string, fallback: number): number => {
    if (options[name] !== undefined) validateInteger(options[name], name, 0);
    return options[name] ?? fallback;
  };
  const choice = (name: string, fallback: boolean): boolean => {
    if (options[name] !== undefined) validateBoolean(options[name], `options.${name}`);
    return options[name] ?? fallback;
  };
  takeParserOptions(server, options);
  server.requestTimeout = duration("requestTimeout", 300_000);
  server.headersTimeout = duration("headersTimeout", Math.min(60_000, server.requestTimeout));
  if (server.requestTimeout > 0 && server.headersTimeout > server.requestTimeout) {
    throw outOfRange("headersTimeout", "<= requestTimeout", server.headersTimeout);
  }
  server.keepAliveTimeout = duration("keepAliveTimeout", 5000);
  server.keepAliveTimeoutBuffer = duration("keepAliveTimeoutBuffer", 1000);
  server.connectionsCheckingInterval = duration("connectionsCheckingInterval", 30_000);
  server.requireHostHeader = choice("requireHostHeader", true);
  server.rejectNonStandardBodyWrites = choice("rejectNonStandardBodyWrites", false);
  choice("optimizeEmptyRequests", false);
  const { shouldUpgradeCallback = () => server.listenerCount("upgrade") > 0 } = options;
  validateFunction(shouldUpgradeCallback, "options.shouldUpgradeCallback");
  server.shouldUpgradeCallback = shouldUpgradeCallback;
  server.timeout = server.maxRequestsPerSocket = 0;
  server.httpAllowHalfOpen = false;
}

/** Readies a `NetServer` of any kind for `connectionListener`. */
export function serveHttp(server: Server, options: Options, listener: Callback | undefined): void {
  takeOptions(server, options);
  server[SITE] = new Site(server, options);
  if (listener) server.on("request", listener);
}

export function connectionListener(this: Server, socket: StreamLike): void {
  this[SITE].add(socket);
}

export const Server = function Server(this: Server, options?: Options | Callback, listener?: Callback): unknown {
  if (!isInstance(this, Server)) return Reflect.construct(Server, [options, listener]);
  if (typeof options === "function") [options, listener] = [undefined, options as Callback];
  options ??= {};
  validateObject(options, "options");
  const { noDelay = true, keepAlive, keepAliveInitialDelay, highWaterMark } = options as Options;
  Reflect.apply(NetServer, this, [{ allowHalfOpen: true, noDelay, keepAlive, keepAliveInitialDelay, highWaterMark }]);
  serveHttp(this, options, listener);
  this.on("connection", connectionListener);
} as unknown as { new (options?: Options | Callback, listener?: Callback): Server; prototype: Server };

inherit(Server, NetServer);

const base: StreamLike = NetServer.prototype;

defineMembers(Server.prototype, {
  close(callback?: Callback) {
    this.closeIdleConnections();
    return base.close.call(this, callback);
  },

  closeAllConnections() {
    for (const connection of this[SITE].connections) connection.socket.destroy();
  },

  closeIdleConnections() {
    for (const connection of this[SITE].connections) {
      if (connection.idle) connection.socket.destroy();
      else if (connection.onlyFlushing) connection.closeWhenDone();
    }
  },

  setTimeout(milliseconds: number, callback?: Callback) {
    this.timeout = milliseconds;
    if (callback) this.on("timeout", callback);
    return this;
  },

  [captureRejectionSymbol](error: unknown, event: string, ...args: StreamLike[]) {
    if (event !== "request") return base[captureRejectionSymbol].call(this, error, event, ...args);
    const response = args[1];
    if (response.headersSent) return response.destroy();
    // They were meant for another answer.
    for (const name of response.getHeaderNames()) response.removeHeader(name);
    response.statusCode = 500;
    response.end(STATUS_CODES[500]);
  },
});
