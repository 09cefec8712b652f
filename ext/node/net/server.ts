// `net.Server`. It is a function, because packages apply it to objects of their own.

import type * as Node from "node:net";
import { codedError, invalidArgType, invalidArgValue } from "../../base/errors.ts";
import { markPlatformObject } from "../../base/platform_object.ts";
import { validateAbortSignal, validateNumber } from "../../base/validate.ts";
import { nextTick } from "../../event_loop/ticks.ts";
import defer * as signals from "../../web/abort.ts";
import { channel } from "../diagnostics_channel/channel.ts";
import defer * as dns from "../dns.ts";
import { captureRejectionSymbol, EventEmitter } from "../events/emitter.ts";
import defer * as fs from "../fs.ts";
import { getDefaultHighWaterMark, type Options } from "../stream/side.ts";
import { defineMembers, inherit, isInstance } from "../stream/stream.ts";
import { isPath, normalizeArguments } from "./arguments.ts";
import defer * as blockLists from "./block_list.ts";
import type { BoundSocket } from "./bound_socket.ts";
import { CONNECTION } from "./connection.ts";
import { ADOPT, type Handle } from "./handle.ts";
import { toPort } from "./ip.ts";
import { type Acceptor, Listener, type ListenRequest } from "./listener.ts";
import { sharing } from "./sharing.ts";
import { Socket, toInitialDelay } from "./socket.ts";
import { serverType } from "./transfer.ts";

const STATE = Symbol("state");

interface State {
  /** Counts calls of `listen` and `close`, so that a late answer can tell that it is no longer wanted. */
  generation: number;
  referenced: boolean;
  path: string | undefined;
  /** For a connection that is being destroyed. */
  release: () => void;
  loans?: Set<Loan>;
}

/** Connections that have been sent to another process, and that their server still counts and waits for. */
export interface Loan {
  count(done: (count: number) => void): void;
  /** Asks to be settled once they have all closed. */
  recall(): void;
}

export interface Server extends Node.Server {
  [STATE]: State;
  _handle: Acceptor | null;
  _connections: number;
  allowHalfOpen: boolean;
  pauseOnConnect: boolean;
  noDelay: boolean;
  keepAlive: boolean;
  /** In seconds. */
  keepAliveInitialDelay: number;
  highWaterMark: number;
  blockList?: blockLists.BlockList;
}

type OnConnection = (socket: Socket) => void;

interface ServerConstructor {
  (this: object, options?: Node.ServerOpts | OnConnection, listener?: OnConnection): void;
  new (options?: Node.ServerOpts | OnConnection, listener?: OnConnection): Server;
  prototype: Server;
}

const serverSockets = channel("net.server.socket");
const [listenStarts, listenEnds, listenErrors] = ["asyncStart", "asyncEnd", "error"].map((event) =>
  channel(`tracing:net.server.listen:${event}`),
);

export const Server = function Server(this: Server, given?: Options | OnConnection, listener?: OnConnection): unknown {
  if (!isInstance(this, Server)) return Reflect.construct(Server, [given, listener]);
  Reflect.apply(EventEmitter, this, []);
  if (typeof given === "function") [given, listener] = [undefined, given as OnConnection];
  const options: Options = given ?? {};
  if (typeof options !== "object") throw invalidArgType("options", "Object", options);
  const { highWaterMark = -1 } = options;
  validateNumber(highWaterMark, "options.highWaterMark");
  const release = () => {
    this._connections--;
    closeIfDrained(this);
  };
  this[STATE] = { generation: 0, referenced: true, path: undefined, release };
  this._handle = null;
  this._connections = 0;
  markPlatformObject(this, serverType);
  this.allowHalfOpen = options.allowHalfOpen || false;
  this.pauseOnConnect = Boolean(options.pauseOnConnect);
  this.noDelay = Boolean(options.noDelay);
  this.keepAlive = Boolean(options.keepAlive);
  this.keepAliveInitialDelay = (toInitialDelay(options) / 1000) | 0;
  this.highWaterMark = highWaterMark < 0 ? getDefaultHighWaterMark() : highWaterMark;
  if (options.blockList) this.blockList = blockLists.toBlockList(options.blockList, "options.blockList");
  if (typeof listener === "function") this.on("connection", listener as never);
} as unknown as ServerConstructor;

inherit(Server, EventEmitter);

function closeIfDrained(server: Server): void {
  if (server._handle || server._connections > 0) return;
  const { loans } = server[STATE];
  if (loans?.size) for (const loan of loans) loan.recall();
  else nextTick(() => server.emit("close"));
}

/** Returns the function that settles the loan. */
export function lend(server: Server, loan: Loan): () => void {
  const loans = (server[STATE].loans ??= new Set()).add(loan);
  return () => loans.delete(loan) && loans.size === 0 && closeIfDrained(server);
}

function isBlocked({ blockList }: Server, handle: Handle): boolean {
  const peer = blockList && handle.peerAddress();
  return peer !== undefined && blockList!.check(peer.address, peer.family === "IPv4" ? "ipv4" : "ipv6");
}

function drop(server: Server, handle: Handle): void {
  const [local, peer] = [handle.localAddress(), handle.peerAddress()];
  handle.close();
  if (!local) return void server.emit("drop");
  server.emit("drop", {
    __proto__: null,
    localAddress: local.address,
    localPort: local.port,
    localFamily: local.family,
    remoteAddress: peer?.address,
    remotePort: peer?.port,
    remoteFamily: peer?.family,
  } as Node.DropArgument);
}

function accept(server: Server, handle: Handle): void {
  if (server._connections >= (server.maxConnections ?? Infinity)) return drop(server, handle);
  if (isBlocked(server, handle)) return handle.close();
  const socket = new Socket({
    handle,
    allowHalfOpen: server.allowHalfOpen,
    pauseOnCreate: server.pauseOnConnect,
    highWaterMark: server.highWaterMark,
    noDelay: server.noDelay,
    keepAlive: server.keepAlive,
    keepAliveInitialDelay: server.keepAliveInitialDelay * 1000,
  });
  server._connections++;
  socket.server = socket._server = server;
  socket[CONNECTION].onDestroy = server[STATE].release;
  server.emit("connection", socket as never);
  if (serverSockets.hasSubscribers) serverSockets.publish({ socket });
}

function failToListen(server: Server, error: unknown): void {
  if (listenErrors!.hasSubscribers) listenErrors!.publish({ server, error });
  nextTick(() => server.emit("error", error as Error));
}

/** Has the server take its connections from `acceptor`. */
function serve(server: Server, acceptor: Acceptor): void {
  acceptor.referenced = server[STATE].referenced;
  try {
    acceptor.start((handle) => accept(server, handle));
  } catch (error) {
    acceptor.close();
    return failToListen(server, error);
  }
  server._handle = acceptor;
  if (listenEnds!.hasSubscribers) listenEnds!.publish({ server });
  nextTick(() => server._handle === acceptor && server.emit("listening"));
}

function listenAt(server: Server, request: ListenRequest, exclusive: boolean): void {
  const state = server[STATE];
  const { generation } = state;
  state.path = request.path;
  if (sharing.listen && !exclusive && !request.reusePort) {
    return sharing.listen(server, request, (error, acceptor) => {
      if (generation !== state.generation) acceptor?.close();
      else if (error) failToListen(server, error);
      else serve(server, acceptor!);
    });
  }
  let listener;
  try {
    listener = new Listener(request);
  } catch (error) {
    return failToListen(server, error);
  }
  serve(server, listener);
}

function listenOnHost(server: Server, host: string, request: ListenRequest, exclusive: boolean): void {
  const { generation } = server[STATE];
  dns.default.lookup(host, { all: true }, (error: Error | null, found: { address: string }[]) => {
    if (generation !== server[STATE].generation) return;
    if (error) return void server.emit("error", error);
    // A link-local address is of no use without its interface.
    const { address } = found.find((candidate) => !/^fe[89ab].:/i.test(candidate.address)) ?? found[0]!;
    listenAt(server, { ...request, address }, exclusive);
  });
}

function listenOnPath(server: Server, options: Options, backlog: number | undefined): void {
  const { path, readableAll, writableAll } = options;
  const mode = (readableAll === true ? 0o444 : 0) | (writableAll === true ? 0o222 : 0);
  if (mode !== 0 && path.startsWith("\0")) {
    const reason = "can not set readableAll or writableAll to true when path is abstract unix socket";
    throw invalidArgValue("options", options, reason);
  }
  listenAt(server, { path, backlog }, Boolean(options.exclusive));
  if (mode === 0) return;
  const widen = () => fs.default.chmodSync(path, fs.default.statSync(path).mode | mode);
  if (!server._handle) {
    // In a cluster's worker, the primary has yet to make the file.
    const { generation } = server[STATE];
    return void server.prependOnceListener("listening", () => generation === server[STATE].generation && widen());
  }
  try {
    widen();
  } catch (error) {
    (server._handle as Acceptor).close();
    server._handle = null;
    throw error;
  }
}

function closeOnAbort(server: Server, signal: AbortSignal): void {
  validateAbortSignal(signal, "options.signal");
  if (signal.aborted) return nextTick(() => server.close());
  server.once("close", signals.addAbortListener(signal, () => server.close())[Symbol.dispose]);
}

const toBacklog = (value: unknown): number | undefined =>
  (typeof value === "number" || typeof value === "string") && Number(value) > 0 ? Number(value) : undefined;

function setReferenced(server: Server, referenced: boolean): Server {
  server[STATE].referenced = referenced;
  if (server._handle) server._handle.referenced = referenced;
  return server;
}

defineMembers(Server.prototype, {
  listen(...args: unknown[]) {
    const [given, callback] = normalizeArguments(args);
    if (this._handle) {
      throw codedError(
        Error,
        "ERR_SERVER_ALREADY_LISTEN",
        "Listen method has been called more than once without closing.",
      );
    }
    if (listenStarts!.hasSubscribers) listenStarts!.publish({ server: this, options: given });
    if (callback) this.once("listening", callback);
    const options: Options = given._handle || given.handle || given;
    const backlog = options.backlog || toBacklog(args[1]) || toBacklog(args[2]);
    const exclusive = Boolean(options.exclusive);
    this[STATE].generation++;
    if (options.signal !== undefined) closeOnAbort(this, options.signal);
    const anyPort = args.length === 0 || typeof args[0] === "function" || "port" in options;
    const port = typeof args[0] === "function" ? 0 : (options.port ?? (anyPort ? 0 : undefined));
    if (options instanceof Listener) {
      serve(this, options);
    } else if (ADOPT in Object(options)) {
      listenAt(this, { ...(options as BoundSocket)[ADOPT](), backlog: given.backlog || backlog }, true);
    } else if (typeof options.fd === "number" && options.fd >= 0) {
      listenAt(this, { fd: options.fd, backlog }, exclusive);
    } else if (typeof port === "number" || typeof port === "string") {
      const { host, ipv6Only, reusePort } = options;
      const request = {
        port: toPort(port, "options.port"),
        backlog,
        ipv6Only: ipv6Only === true,
        reusePort: reusePort === true,
      };
      if (host) listenOnHost(this, host, request, exclusive);
      else listenAt(this, request, exclusive);
    } else if (options.path && isPath(options.path)) {
      listenOnPath(this, options, backlog);
    } else {
      const lacksBoth = !("port" in options || "path" in options);
      throw invalidArgValue("options", options, lacksBoth ? 'must have the property "port" or "path"' : undefined);
    }
    return this;
  },

  close(callback?: (error?: Error) => void) {
    const handle = this._handle;
    this[STATE].generation++;
    if (typeof callback === "function") {
      const notRunning = () => callback(codedError(Error, "ERR_SERVER_NOT_RUNNING", "Server is not running."));
      this.once("close", handle ? callback : notRunning);
    }
    this._handle = null;
    handle?.close();
    closeIfDrained(this);
    return this;
  },

  async [Symbol.asyncDispose]() {
    if (this._handle) await new Promise((resolve) => this.close(resolve));
  },

  address() {
    return this._handle?.localAddress() ?? this[STATE].path ?? null;
  },

  getConnections(callback: (error: Error | null, count: number) => void) {
    const loans = [...(this[STATE].loans ?? [])];
    let [total, awaited] = [this._connections, loans.length + 1];
    const add = (count: number) => {
      total += count;
      if (--awaited === 0) nextTick(callback, null, total);
    };
    for (const loan of loans) loan.count(add);
    add(0);
    return this;
  },

  ref() {
    return setReferenced(this, true);
  },

  unref() {
    return setReferenced(this, false);
  },

  get listening() {
    return Boolean(this._handle);
  },

  [captureRejectionSymbol](error: Error, event: string, socket: Socket) {
    if (event === "connection") socket.destroy(error);
    else this.emit("error", error);
  },
});
