// `Agent`: a pool of sockets for each origin. Packages subclass it, override the methods that Node's has,
// documented or not, and read its lists.

import { notSupported } from "../../base/errors.ts";
import { validateNumber, validateOneOf, validateString } from "../../base/validate.ts";
import { getAsyncContext, setAsyncContext } from "../../event_loop/async_context.ts";
import { EventEmitter } from "../events/emitter.ts";
import net from "../net.ts";
import { defineMembers, inherit, isInstance, type StreamLike } from "../stream/stream.ts";
import { Subscriptions } from "../stream/subscriptions.ts";
import type { ClientRequest } from "./request.ts";

type Options = Record<string, any>;
type Lists<T> = Record<string, T[] | undefined>;
type Connected = (error: unknown, socket?: StreamLike) => void;

/** How many sockets have been asked for and not yet delivered, by origin. */
const OPENING = Symbol("opening");

export interface Agent extends NodeJS.EventEmitter {
  [OPENING]: Map<string, number>;
  options: Options;
  defaultPort: number;
  protocol: string;
  // By the name of the origin.
  requests: Lists<ClientRequest>;
  sockets: Lists<StreamLike>;
  freeSockets: Lists<StreamLike>;
  keepAlive: boolean;
  keepAliveMsecs: number;
  agentKeepAliveTimeoutBuffer: number;
  maxSockets: number;
  maxFreeSockets: number;
  maxTotalSockets: number;
  totalSocketCount: number;
  scheduling: "fifo" | "lifo";

  getName(options: Options): string;
  addRequest(request: ClientRequest, options: Options): void;
  createConnection(options: Options, done: Connected): StreamLike;
  createSocket(request: ClientRequest, options: Options, done: Connected): void;
  removeSocket(socket: StreamLike, options: Options): void;
  keepSocketAlive(socket: StreamLike): boolean;
  reuseSocket(socket: StreamLike, request: ClientRequest): void;
}

/** What a request in `requests` needs to open a socket. */
const waiting = new WeakMap<ClientRequest, { options: Options; context: unknown }>();

/** Calls `done` once, whether `connect` returns the socket or calls back with it. */
export function connectBy(connect: (done: Connected) => StreamLike, done: Connected): void {
  let settled = false;
  const settle: Connected = (error, socket) => {
    if (settled) return;
    settled = true;
    done(error, socket);
  };
  const socket = connect(settle);
  if (socket) settle(null, socket);
}

function remove<T>(lists: Lists<T>, name: string, item: T): void {
  const list = lists[name];
  const index = list?.lastIndexOf(item) ?? -1;
  if (index >= 0) list!.splice(index, 1);
  if (list?.length === 0) delete lists[name];
}

function take<T>(lists: Lists<T>, name: string, newest: boolean): T | undefined {
  const list = lists[name];
  const item = newest ? list?.pop() : list?.shift();
  if (list?.length === 0) delete lists[name];
  return item;
}

/** The name that a certificate must have: that in the Host field, unless it is an address. */
function serverName(request: ClientRequest, options: Options): string {
  const field = request.getHeader("host");
  if (field) validateString(field, "options.headers.host");
  const name = field ? (/^\[([^\]]*)\]/.exec(field)?.[1] ?? field.split(":", 1)[0]) : options.host;
  return net.isIP(name) ? "" : name;
}

function settingsFor(agent: Agent, request: ClientRequest, given: Options): Options {
  const options = { ...given, ...agent.options };
  if (options.socketPath) options.path = options.socketPath;
  if (!options.servername && options.servername !== "") options.servername = serverName(request, options);
  return options;
}

const countOf = (agent: Agent, name: string): number =>
  (agent.sockets[name]?.length ?? 0) + (agent.freeSockets[name]?.length ?? 0) + (agent[OPENING].get(name) ?? 0);

function hasRoom(agent: Agent, name: string): boolean {
  if (countOf(agent, name) >= agent.maxSockets) return false;
  const opening = agent[OPENING].values().reduce((sum, count) => sum + count, 0);
  return agent.totalSocketCount + opening < agent.maxTotalSockets;
}

function open(agent: Agent, request: ClientRequest, options: Options): void {
  agent.createSocket(request, options, (error, socket) => {
    request.onSocket(socket, error ?? undefined);
    if (error) serveWaiting(agent, agent.getName(options));
  });
}

/** Opens a socket for a request that waits for one, preferably to the origin `name`. */
function serveWaiting(agent: Agent, name: string): void {
  const next = [name, ...Object.keys(agent.requests)].find((each) => agent.requests[each] && hasRoom(agent, each));
  if (next === undefined) return;
  const request = take(agent.requests, next, false)!;
  const { options, context } = waiting.get(request)!;
  const outer = getAsyncContext();
  setAsyncContext(context);
  try {
    open(agent, request, options);
  } catch (error) {
    request.onSocket(undefined, error);
  }
  setAsyncContext(outer);
}

/** An idle socket that fails, or that is sent what nobody asked for, is of no more use. */
function dropIdle(this: StreamLike): void {
  this.destroy();
  this.emit("agentRemove");
}

function onFree(this: Agent, socket: StreamLike, options: Options): void {
  const name = this.getName(options);
  if (!socket.writable) return void socket.destroy();
  const next = take(this.requests, name, false);
  if (next !== undefined) {
    if (this.options.timeout) socket.setTimeout?.(this.options.timeout);
    return next.onSocket(socket);
  }
  const wanted = this.keepAlive && socket._httpMessage?.shouldKeepAlive;
  const fits = (this.freeSockets[name]?.length ?? 0) < this.maxFreeSockets && countOf(this, name) <= this.maxSockets;
  const inTheWay = this.totalSocketCount >= this.maxTotalSockets && Object.keys(this.requests).length > 0;
  if (!wanted || !fits || inTheWay || !this.keepSocketAlive(socket)) return void socket.destroy();
  socket._httpMessage = null;
  remove(this.sockets, name, socket);
  (this.freeSockets[name] ??= []).push(socket);
  socket.on("error", dropIdle).on("data", dropIdle);
}

function adopt(agent: Agent, socket: StreamLike, name: string, options: Options): void {
  const listeners = new Subscriptions();
  const leave = () => {
    listeners.cancel();
    agent.totalSocketCount--;
    agent.removeSocket(socket, options);
  };
  (agent.sockets[name] ??= []).push(socket);
  agent.totalSocketCount++;
  listeners.on(socket, "free", () => agent.emit("free", socket, options));
  listeners.on(socket, "timeout", () => agent.freeSockets[name]?.includes(socket) && socket.destroy());
  listeners.on(socket, "close", leave);
  listeners.on(socket, "agentRemove", leave);
}

export const Agent = function Agent(this: Agent, given?: Options): unknown {
  if (!isInstance(this, Agent)) return Reflect.construct(Agent, [given]);
  Reflect.apply(EventEmitter, this, []);
  // To `net`, a path is that of a Unix socket.
  const options: Options = (this.options = { __proto__: null, noDelay: true, ...given, path: null });
  if (options.proxyEnv) throw notSupported("The proxyEnv option of http.Agent");
  this.defaultPort = options.defaultPort || 80;
  this.protocol = options.protocol || "http:";
  this.requests = Object.create(null);
  this.sockets = Object.create(null);
  this.freeSockets = Object.create(null);
  this[OPENING] = new Map();
  this.keepAlive = options.keepAlive || false;
  this.keepAliveMsecs = options.keepAliveMsecs || 1000;
  this.maxSockets = options.maxSockets || (Agent as unknown as Options).defaultMaxSockets;
  this.maxFreeSockets = options.maxFreeSockets || 256;
  this.scheduling = options.scheduling || "lifo";
  validateOneOf(this.scheduling, "scheduling", ["fifo", "lifo"]);
  if (options.maxTotalSockets !== undefined) validateNumber(options.maxTotalSockets, "maxTotalSockets", 1);
  this.maxTotalSockets = options.maxTotalSockets ?? Infinity;
  this.totalSocketCount = 0;
  const margin = options.agentKeepAliveTimeoutBuffer;
  this.agentKeepAliveTimeoutBuffer = Number.isFinite(margin) && margin >= 0 ? margin : 1000;
  this.on("free", onFree);
} as unknown as { new (options?: Options): Agent; prototype: Agent; defaultMaxSockets: number };

inherit(Agent, EventEmitter);
Agent.defaultMaxSockets = Infinity;

defineMembers(Agent.prototype, {
  createConnection(...args: unknown[]) {
    return Reflect.apply(net.createConnection, undefined, args);
  },

  getName({ host, port, localAddress, family, socketPath }: Options = {}) {
    const name = `${host || "localhost"}:${port || ""}:${localAddress || ""}`;
    return name + (family === 4 || family === 6 ? `:${family}` : "") + (socketPath ? `:${socketPath}` : "");
  },

  addRequest(request: ClientRequest, given: Options | string, port?: number, localAddress?: string) {
    const options = settingsFor(this, request, typeof given === "string" ? { host: given, port, localAddress } : given);
    const name = this.getName(options);
    let socket;
    do socket = take(this.freeSockets, name, this.scheduling === "lifo");
    while (socket?.destroyed);
    if (socket !== undefined) {
      socket.removeListener("error", dropIdle).removeListener("data", dropIdle);
      this.reuseSocket(socket, request);
      (this.sockets[name] ??= []).push(socket);
      return request.onSocket(socket);
    }
    if (hasRoom(this, name)) return open(this, request, options);
    waiting.set(request, { options, context: getAsyncContext() });
    (this.requests[name] ??= []).push(request);
    // Only the limit on all sockets is in the way, and an idle one to another origin can make room.
    if (countOf(this, name) < this.maxSockets) Object.values(this.freeSockets)[0]?.[0].destroy();
  },

  createSocket(request: ClientRequest, given: Options, done: Connected) {
    const options = settingsFor(this, request, given);
    const name = this.getName(options);
    options.encoding = null;
    options.timeout = request.timeout ?? options.timeout;
    if (this.keepAlive) Object.assign(options, { keepAlive: true, keepAliveInitialDelay: this.keepAliveMsecs });
    const opening = this[OPENING];
    const count = (change: number) => {
      const total = (opening.get(name) ?? 0) + change;
      if (total > 0) opening.set(name, total);
      else opening.delete(name);
    };
    const onConnected: Connected = (error, socket) => {
      count(-1);
      if (!error) adopt(this, socket, name, options);
      done(error, socket);
    };
    count(1);
    try {
      connectBy((settle) => this.createConnection(options, settle), onConnected);
    } catch (error) {
      count(-1);
      throw error;
    }
  },

  removeSocket(socket: StreamLike, options: Options) {
    const name = this.getName(options);
    remove(this.sockets, name, socket);
    remove(this.freeSockets, name, socket);
    serveWaiting(this, name);
  },

  keepSocketAlive(socket: StreamLike) {
    socket.setKeepAlive?.(true, this.keepAliveMsecs);
    socket.unref?.();
    let timeout = this.options.timeout || 0;
    // It must leave the pool before the server closes it.
    const hint = /^timeout=(\d+)/.exec(socket._httpMessage?.res?.headers["keep-alive"]);
    if (hint) {
      const left = Number(hint[1]) * 1000 - this.agentKeepAliveTimeoutBuffer;
      if (left <= 0) return false;
      timeout = Math.min(timeout, left);
    }
    if (socket.timeout !== timeout) socket.setTimeout?.(timeout);
    return true;
  },

  reuseSocket(socket: StreamLike, request: ClientRequest) {
    request.reusedSocket = true;
    socket.ref?.();
  },

  destroy() {
    for (const socket of [this.freeSockets, this.sockets].flatMap(Object.values).flat()) socket.destroy();
  },
});

/** `http.globalAgent`, which the program can replace. */
export const defaults = { agent: new Agent({ keepAlive: true, scheduling: "lifo", timeout: 5000 }) };
