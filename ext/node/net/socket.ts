// `net.Socket`. Its members check arguments and leave the work to `Connection`. It is a function, as all streams are.

import type * as Node from "node:net";
import { MAX_DELAY } from "../../event_loop/timers.ts";
import { codedError, invalidArgValue, missingArgs, outOfRange } from "../../base/errors.ts";
import { markPlatformObject } from "../../base/platform_object.ts";
import { validateFunction, validateInteger, validateNumber } from "../../base/validate.ts";
import { supervisor } from "../../event_loop/supervisor.ts";
import { nextTick } from "../../event_loop/ticks.ts";
import { isUint8Array } from "../../web/encoding/bytes.ts";
import { Duplex } from "../stream/duplex.ts";
import type { Options } from "../stream/side.ts";
import { defineMembers, inherit, isInstance } from "../stream/stream.ts";
import { normalizeArguments } from "./arguments.ts";
import defer * as blockLists from "./block_list.ts";
import defer * as connecting from "./connect.ts";
import { CONNECTION, Connection, type Socket as SocketInstance, type Write } from "./connection.ts";
import { DescriptorStream } from "./descriptor_stream.ts";
import defer * as errors from "./errors.ts";
import { ADOPT, type Chunk, type Done, type Handle } from "./handle.ts";
import { getOption, IP_TOS } from "./options.ts";
import { socketType } from "./transfer.ts";

export type Socket = SocketInstance;

export interface SocketOptions extends Omit<Node.SocketConstructorOpts, "handle"> {
  /** What to read and write through, in place of `fd` or a call of `connect`. */
  handle?: Handle | undefined;
  /** Reads nothing until it is resumed. */
  pauseOnCreate?: boolean | undefined;
  /** Reads nothing until it is read from. */
  manualStart?: boolean | undefined;
  highWaterMark?: number | undefined;
}

interface SocketConstructor {
  (this: object, options?: SocketOptions): void;
  new (options?: SocketOptions): Socket;
  prototype: Socket;
}

const duplex = Duplex.prototype;

export const Socket = function Socket(this: Socket, given?: Options | number): unknown {
  if (!isInstance(this, Socket)) return Reflect.construct(Socket, [given]);
  const options = typeof given === "number" ? { fd: given } : (given ?? {});
  if (options.objectMode || options.readableObjectMode || options.writableObjectMode) refuseObjectMode(options);
  const connection = (this[CONNECTION] = new Connection(this));
  this.connecting = false;
  this._handle = null;
  this.server = this._server = null;
  this.timeout = undefined;
  markPlatformObject(this, socketType);
  Duplex.call(this, {
    ...options,
    allowHalfOpen: Boolean(options.allowHalfOpen),
    autoDestroy: true,
    decodeStrings: false,
    // "close" comes later than a stream's, and says whether there was an error.
    emitClose: false,
  });
  connection.noDelay = Boolean(options.noDelay);
  connection.keepAlive = toKeepAlive(options.keepAlive, toInitialDelay(options));
  if (options.typeOfService !== undefined)
    connection.typeOfService = toService(options.typeOfService, "options.typeOfService");
  if (options.blockList) connection.blockList = blockLists.toBlockList(options.blockList, "options.blockList");
  if (options.onread) readInto(connection, options.onread);
  if (!options.handle && options.fd === undefined) return;
  if (options.handle?.[ADOPT]) return void (connection.bound = new DescriptorStream(options.handle[ADOPT]().fd));
  if (!options.handle) validateInteger(options.fd, "fd", 0, 2 ** 31 - 1);
  const handle = options.handle || DescriptorStream.adopt(options.fd);
  if (this.destroyed) return void handle.close();
  connection.attach(handle);
  if (options.readable === false) return;
  if (options.pauseOnCreate) this._readableState.flowing = false;
  else if (!options.manualStart) this.read(0);
} as unknown as SocketConstructor;

inherit(Socket, Duplex);

function refuseObjectMode(options: Options): never {
  const name = ["objectMode", "readableObjectMode", "writableObjectMode"].find((key) => options[key])!;
  throw invalidArgValue(`options.${name}`, options[name], "is not supported");
}

/** In milliseconds. */
export function toInitialDelay({ keepAliveInitialDelay: delay = 0 }: Options): number {
  validateNumber(delay, "options.keepAliveInitialDelay");
  return Math.max(delay, 0);
}

const toKeepAlive = (enable: unknown, delay: number): number => (enable ? Math.max((delay / 1000) | 0, 0) : -1);

function toService(value: unknown, name: string): number {
  validateInteger(Number.isNaN(value) ? undefined : value, name, 0, 255);
  return value as number;
}

/** The option `onread`. */
function readInto(connection: Connection, { buffer, callback }: Options): void {
  if (typeof callback !== "function" || !(isUint8Array(buffer) || typeof buffer === "function")) return;
  const renew = () => {
    const next = typeof buffer === "function" ? buffer() : buffer;
    if (isUint8Array(next)) connection.buffer = next;
  };
  renew();
  connection.sink = (bytes, count) => {
    const more = callback.call(connection.socket, count, bytes);
    renew();
    return more;
  };
}

export function toTimeout(delay: unknown, name = "msecs"): number {
  validateNumber(delay, name);
  if (delay < 0 || !Number.isFinite(delay)) throw outOfRange(name, "a non-negative finite number", delay);
  if (delay <= MAX_DELAY) return delay;
  const warning = `${delay} does not fit into a 32-bit signed integer.\nTimer duration was truncated to ${MAX_DELAY}.`;
  supervisor.warn(warning, "TimeoutOverflowWarning");
  return MAX_DELAY;
}

function setReferenced(socket: Socket, referenced: boolean): Socket {
  socket[CONNECTION].referenced = referenced;
  if (socket._handle) socket._handle.referenced = referenced;
  return socket;
}

/** The socket ended itself because the peer did, which is not the program's mistake. */
function writeAfterPeerEnded(socket: Socket, callback: unknown): false {
  const error = Object.assign(new Error("This socket has been ended by the other party"), { code: "EPIPE" });
  if (typeof callback === "function") nextTick(callback as Done, error);
  socket.destroy(error);
  return false;
}

defineMembers(Socket.prototype, {
  connect(...args: unknown[]) {
    // Packages that wrap this method pass on what `net._normalizeArgs` gave them.
    const [options, callback] = normalizeArguments(Array.isArray(args[0]) ? args[0] : args);
    if (options.port === undefined && (options.path ?? null) === null) {
      const error = missingArgs("options");
      error.message = 'The "options" or "port" or "path" argument must be specified';
      throw error;
    }
    if (callback) this.once("connect", callback);
    connecting.connect(this, options);
    return this;
  },

  write(chunk: Chunk, encoding?: any, callback?: any) {
    if (this._writableState.ending && this._readableState.endEmitted && !this.allowHalfOpen) {
      return writeAfterPeerEnded(this, typeof encoding === "function" ? encoding : callback);
    }
    return duplex.write.call(this, chunk, encoding, callback);
  },

  pause() {
    if (this[CONNECTION].sink) this[CONNECTION].setReading(false);
    return duplex.pause.call(this);
  },

  resume() {
    if (this[CONNECTION].sink) this[CONNECTION].setReading(true);
    return duplex.resume.call(this);
  },

  read(size?: number) {
    if (this[CONNECTION].sink) this[CONNECTION].setReading(true);
    return duplex.read.call(this, size);
  },

  _read() {
    this[CONNECTION].setReading(true);
  },

  _write(chunk: Chunk, encoding: string, done: Done) {
    this[CONNECTION].write(chunk, encoding, done);
  },

  _writev(writes: Write[], done: Done) {
    this[CONNECTION].writev(writes, done);
  },

  _final(done: Done) {
    this[CONNECTION].shutdown(done);
  },

  _destroy(error: Error | null, done: Done) {
    this[CONNECTION].destroy(error, done);
  },

  destroySoon() {
    if (this.writable) this.end();
    if (this.writableFinished) this.destroy();
    else this.once("finish", this.destroy);
  },

  resetAndDestroy() {
    if (this.connecting) return this.once("connect", () => this.resetAndDestroy());
    if (!this._handle) return this.destroy(errors.socketClosed());
    if (!this[CONNECTION].local)
      throw codedError(TypeError, "ERR_INVALID_HANDLE_TYPE", "This handle type cannot be sent");
    this[CONNECTION].resets = true;
    return this.destroy();
  },

  setTimeout(delay: number, callback?: () => void) {
    if (this.destroyed) return this;
    this.timeout = delay;
    this[CONNECTION].setTimeout(toTimeout(delay));
    if (callback === undefined) return this;
    validateFunction(callback, "callback");
    return delay === 0 ? this.removeListener("timeout", callback) : this.once("timeout", callback);
  },

  _onTimeout() {
    this.emit("timeout");
  },

  setNoDelay(enable: unknown = true) {
    const connection = this[CONNECTION];
    if (connection.noDelay === Boolean(enable)) return this;
    connection.noDelay = Boolean(enable);
    connection.applyNoDelay();
    return this;
  },

  setKeepAlive(enable?: unknown, initialDelay = 0) {
    const connection = this[CONNECTION];
    const keepAlive = toKeepAlive(enable, initialDelay);
    if (connection.keepAlive === keepAlive) return this;
    connection.keepAlive = keepAlive;
    connection.applyKeepAlive();
    return this;
  },

  setTypeOfService(value: unknown) {
    this[CONNECTION].typeOfService = toService(value, "tos");
    this[CONNECTION].applyTypeOfService();
    return this;
  },

  getTypeOfService() {
    const actual = this._handle ? getOption(this._handle.fd, IP_TOS) : -1;
    return actual >= 0 ? actual : (this[CONNECTION].typeOfService ?? 0);
  },

  ref() {
    return setReferenced(this, true);
  },

  unref() {
    return setReferenced(this, false);
  },

  address() {
    return this[CONNECTION].local ?? {};
  },

  // These are also read on the prototype, which has no connection.
  get localAddress() {
    return this[CONNECTION]?.local?.address;
  },
  get localFamily() {
    return this[CONNECTION]?.local?.family;
  },
  get localPort() {
    return this[CONNECTION]?.local?.port;
  },
  get remoteAddress() {
    return this[CONNECTION]?.peer?.address;
  },
  get remoteFamily() {
    return this[CONNECTION]?.peer?.family;
  },
  get remotePort() {
    return this[CONNECTION]?.peer?.port;
  },
  get bytesRead() {
    return this[CONNECTION]?.bytesRead;
  },
  get bytesWritten() {
    return this._writableState && this[CONNECTION]?.bytesWritten;
  },
  get bufferSize() {
    return this._handle || this.connecting ? this.writableLength : undefined;
  },
  get pending() {
    return !this._handle || this.connecting;
  },
  get readyState() {
    if (this.connecting) return "opening";
    if (this.readable) return this.writable ? "open" : "readOnly";
    return this.writable ? "writeOnly" : "closed";
  },
});

export function connect(...args: unknown[]): Socket {
  const [options, callback] = normalizeArguments(args);
  const socket = new Socket(options);
  if (options.timeout) socket.setTimeout(options.timeout);
  return socket.connect(options as Node.SocketConnectOpts, callback ?? undefined) as unknown as Socket;
}
