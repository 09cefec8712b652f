// `dgram.Socket`. Its members check arguments and leave the work to `State`.

import { op_net } from "ext:ops";
import { codedError, invalidArgValue } from "../../base/errors.ts";
import { validateAbortSignal, validateNumber, validateObject, validateString } from "../../base/validate.ts";
import { nextTick } from "../../event_loop/ticks.ts";
import defer * as signals from "../../web/abort.ts";
import { channel } from "../diagnostics_channel/channel.ts";
import { errorMonitor, EventEmitter } from "../events/emitter.ts";
import defer * as errors from "../net/errors.ts";
import { type AddressInfo, isIP, toAddressInfo, toPort } from "../net/ip.ts";
import type { Options } from "../stream/side.ts";
import { defineMembers, inherit } from "../stream/stream.ts";
import type { Sent } from "./datagrams.ts";
import { parseSend } from "./message.ts";
import { settings } from "./settings.ts";
import { type Socket as SocketInstance, STATE, State } from "./state.ts";

export type Socket = SocketInstance;

const sockets = channel("udp.socket");

export const Socket = function Socket(this: Socket, given: unknown, listener?: unknown): void {
  Reflect.apply(EventEmitter, this, []);
  const options: Options = typeof given === "object" && given !== null ? given : { type: given };
  const { type, signal } = options;
  if (type !== "udp4" && type !== "udp6") {
    throw codedError(TypeError, "ERR_SOCKET_BAD_TYPE", "Bad socket type specified. Valid types are: udp4, udp6");
  }
  const state = (this[STATE] = new State(this, options));
  this.type = type;
  if (typeof listener === "function") this.on("message", listener as never);
  validateAbortSignal(signal, "options.signal");
  const abort = () => state.phase !== "closed" && this.close();
  if (signal?.aborted) abort();
  else if (signal) this.once("close", signals.addAbortListener(signal, abort)[Symbol.dispose]);
  if (sockets.hasSubscribers) sockets.publish({ socket: this });
} as unknown as { new (options: unknown, listener?: unknown): Socket; prototype: Socket };

inherit(Socket, EventEmitter);

const alreadyConnected = () => codedError(Error, "ERR_SOCKET_DGRAM_IS_CONNECTED", "Already connected");

function requireConnected({ peer }: State): void {
  if (peer !== "connected") throw codedError(Error, "ERR_SOCKET_DGRAM_NOT_CONNECTED", "Not connected");
}

function validateLiteral(address: unknown, name: string): asserts address is string {
  validateString(address, name);
  if (!isIP(address)) throw invalidArgValue(name, address, "must be a numeric IP address");
}

function addressOf(state: State, call: "localAddress" | "peerAddress", syscall: string): AddressInfo {
  const endpoint = op_net(call, state.fd);
  if (typeof endpoint === "number") throw errors.brief(endpoint, syscall);
  return toAddressInfo(endpoint)!;
}

/** Returns the error, if there is one. */
function connectTo(state: State, address: string, port: number): Error | null {
  const status = op_net("connect", state.fd, address, port);
  return status < 0 ? errors.atAddress(status, "connect", address, port) : null;
}

function setReferenced(socket: Socket, referenced: boolean): Socket {
  const state = socket[STATE];
  state.referenced = referenced;
  if (state.datagrams) state.datagrams.watcher.referenced = referenced;
  return socket;
}

/** Calls `callback` when the socket starts to listen, unless it fails first. */
function onceListening(socket: Socket, callback: () => void): void {
  const forget = () => socket.off("listening", listener).off(errorMonitor, forget);
  const listener = () => callback.call(forget());
  socket.on("listening", listener).on(errorMonitor, forget);
}

defineMembers(Socket.prototype, settings);
defineMembers(Socket.prototype, {
  bind(...args: any[]) {
    const state = this[STATE];
    state.requireUnbound();
    if (typeof args.at(-1) === "function") onceListening(this, args.pop());
    const options = typeof args[0] === "object" && args[0] !== null ? args[0] : { port: args[0], address: args[1] };
    if (Number.isInteger(options.fd) && options.fd > 0) state.adopt(options.fd);
    else state.bind(options.address || state.anyAddress, toPort(options.port || 0), Boolean(options.exclusive));
    return this;
  },

  bindSync(options: Options = {}) {
    const state = this[STATE];
    validateObject(options, "options");
    state.requireUnbound();
    const { address = state.anyAddress, port = 0 } = options as Options;
    validateLiteral(address, "options.address");
    state.bindNow(address, toPort(port, "options.port"));
    return this.address();
  },

  connect(given: unknown, host: unknown = "", callback?: (error?: Error) => void) {
    const state = this[STATE];
    const port = toPort(given, "Port", false);
    if (typeof host === "function") [host, callback] = ["", host as () => void];
    validateString(host, "address");
    state.requireRunning();
    if (state.peer !== "none") throw alreadyConnected();
    state.peer = "connecting";
    const finish = (failure: Error | null, address: string) => {
      if (state.phase === "closed") return;
      const error = failure ?? connectTo(state, address, port);
      state.peer = error ? "none" : "connected";
      if (!error) return void this.emit("connect");
      if (!callback) return void this.emit("error", error);
      this.off("connect", callback);
      callback(error);
    };
    if (callback) this.once("connect", callback);
    const name = host || state.loopback;
    state.whenBound(() => state.findPeer(name, (error, address) => nextTick(finish, error, address)));
  },

  connectSync(given: unknown, host?: unknown) {
    const state = this[STATE];
    const address = host ?? state.loopback;
    const port = toPort(given, "Port", false);
    validateLiteral(address, "address");
    if (state.peer !== "none") throw alreadyConnected();
    if (state.phase !== "bound") this.bindSync();
    const error = state.refusal(address) ?? connectTo(state, address, port);
    if (error) throw error;
    state.peer = "connected";
    nextTick(() => state.phase === "bound" && this.emit("connect"));
  },

  disconnect() {
    const state = this[STATE];
    requireConnected(state);
    const status = op_net("disconnect", state.fd);
    if (status < 0) throw errors.brief(status, "connect");
    state.peer = "none";
  },

  send(message: unknown, ...args: unknown[]) {
    const state = this[STATE];
    const connected = state.peer === "connected";
    const [data, rest] = parseSend(message, args, connected);
    const done: Sent | undefined = rest.find((argument) => typeof argument === "function");
    const port = rest[0] === done ? undefined : rest[0];
    const host = rest[1] === done ? undefined : rest[1];
    if (connected && (port || host)) throw alreadyConnected();
    const number = connected ? undefined : toPort(port, "Port", false);
    if ((host ?? null) !== null) validateString(host, "address");
    state.requireRunning();
    if (connected) return state.datagrams!.send(data, undefined, undefined, done);
    state.whenBound(() =>
      state.findPeer(host || state.loopback, (error, address) => {
        if (!error) state.datagrams!.send(data, address, number, done);
        else nextTick(() => (done ? done(error) : this.emit("error", error)));
      }),
    );
  },

  sendto(message: Buffer, offset: number, length: number, port: number, address: string, callback?: () => void) {
    for (const [name, value] of Object.entries({ offset, length, port })) validateNumber(value, name);
    validateString(address, "address");
    this.send(message, offset, length, port, address, callback);
  },

  close(callback?: unknown) {
    const state = this[STATE];
    if (typeof callback === "function") this.on("close", callback as never);
    if (state.postponed.length > 0) state.postponed.push(() => state.close());
    else state.close();
    return this;
  },

  async [Symbol.asyncDispose]() {
    if (this[STATE].phase !== "closed") await new Promise<void>((resolve) => this.close(resolve));
  },

  address() {
    this[STATE].requireRunning();
    return addressOf(this[STATE], "localAddress", "getsockname");
  },

  remoteAddress() {
    this[STATE].requireRunning();
    requireConnected(this[STATE]);
    return addressOf(this[STATE], "peerAddress", "getpeername");
  },

  getSendQueueCount() {
    return this[STATE].datagrams?.waiting.size ?? 0;
  },

  getSendQueueSize() {
    return this[STATE].datagrams?.waiting.toArray().reduce((total, { data }) => total + data.length, 0) ?? 0;
  },

  ref() {
    return setReferenced(this, true);
  },

  unref() {
    return setReferenced(this, false);
  },
});
