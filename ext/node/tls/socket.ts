// `TLSSocket`: a `net.Socket` whose handle is a `Layer` over another stream, its transport.

import { op_tls } from "ext:ops";
import { codedError, invalidArgType, lacking, notSupported, outOfRange } from "../../base/errors.ts";
import { validateFunction, validateInteger, validateString } from "../../base/validate.ts";
import { nextTick } from "../../event_loop/ticks.ts";
import { bytesOf } from "../../web/encoding/bytes.ts";
import { Buffer } from "../buffer/buffer.ts";
import { CONNECTION } from "../net/connection.ts";
import type { Done } from "../net/handle.ts";
import { Socket } from "../net/socket.ts";
import type { Options } from "../stream/side.ts";
import { defineMembers, inherit, isInstance, type StreamLike } from "../stream/stream.ts";
import { GROUPS, SUITES } from "./algorithms.ts";
import { Context, contextOf } from "./context.ts";
import { ClientHandshake, type Handshake, ServerHandshake } from "./handshake.ts";
import { toCertificate, toLinkedCertificates } from "./peer.ts";

export const HANDSHAKE = Symbol("handshake");
const TRANSPORT = Symbol("transport");

export interface TLSSocket extends Socket {
  [HANDSHAKE]: Handshake;
  [TRANSPORT]: StreamLike;
  encrypted: true;
  authorized: boolean;
  authorizationError: string | null;
  alpnProtocol: string | false | null;
  servername: string | false | null;
  secureConnecting: boolean;
  getPeerCertificate(detailed?: boolean): Record<string, any> | null;
  _start(): void;
}

interface TLSSocketConstructor {
  new (transport?: StreamLike, options?: Options): TLSSocket;
  prototype: TLSSocket;
}

const RELAYED = ["lookup", "connectionAttempt", "connectionAttemptFailed", "connectionAttemptTimeout"];

export function validateCallbacks({ SNICallback, ALPNCallback, ALPNProtocols }: Options): void {
  if (SNICallback) validateFunction(SNICallback, "options.SNICallback");
  if (ALPNCallback) validateFunction(ALPNCallback, "options.ALPNCallback");
  if (ALPNCallback && ALPNProtocols) {
    const message = "The ALPNCallback and ALPNProtocols TLS options are mutually exclusive";
    throw codedError(TypeError, "ERR_TLS_ALPN_CALLBACK_WITH_PROTOCOLS", message);
  }
}

export const TLSSocket = function TLSSocket(this: TLSSocket, transport?: StreamLike, given?: Options): unknown {
  if (!isInstance(this, TLSSocket)) return Reflect.construct(TLSSocket, [transport, given]);
  const options = { ...given };
  if (transport && !["on", "write", "pause"].every((method) => typeof transport[method] === "function")) {
    throw invalidArgType("socket", ["net.Socket", "stream.Duplex"], transport);
  }
  validateCallbacks(options);
  this[HANDSHAKE] = new (options.isServer ? ServerHandshake : ClientHandshake)(this, options);
  this[TRANSPORT] = undefined;
  this.encrypted = true;
  this.authorized = false;
  this.authorizationError = this.alpnProtocol = null;
  this.servername = options.servername ?? null;
  this.secureConnecting = true;
  const { highWaterMark, signal, onread, noDelay, keepAlive, keepAliveInitialDelay } = options;
  const allowHalfOpen = transport ? transport.allowHalfOpen : options.allowHalfOpen;
  Socket.call(this, {
    allowHalfOpen,
    highWaterMark,
    signal,
    onread,
    noDelay,
    keepAlive,
    keepAliveInitialDelay,
  } as Options);
  this.server = options.server;
  if (transport) adopt(this, transport);
} as unknown as TLSSocketConstructor;

inherit(TLSSocket, Socket);

function adopt(socket: TLSSocket, transport: StreamLike): void {
  socket[TRANSPORT] = transport;
  if (socket.destroyed) return void transport.destroy?.();
  const onLoss = (error?: Error) => {
    if (!socket[HANDSHAKE].layer?.isSpent) socket.destroy(error);
  };
  transport.on("error", onLoss);
  transport.on("close", () => onLoss());
  if (transport.destroyed) return nextTick(onLoss);
  if (transport[CONNECTION] === undefined || !transport.pending) return begin(socket, nextTick);
  socket.connecting = true;
  for (const event of RELAYED) transport.on(event, (...args: unknown[]) => socket.emit(event, ...args));
  transport.once("connect", () => begin(socket, (start) => start()));
}

/** Gives the socket its handle. `schedule` runs the first step, which may emit events. */
function begin(socket: TLSSocket, schedule: (start: () => void) => void): void {
  if (socket.destroyed) return;
  let layer;
  try {
    layer = socket[HANDSHAKE].createLayer(socket[TRANSPORT]);
  } catch (error) {
    return void socket.destroy(error as Error);
  }
  socket[CONNECTION].attach(layer);
  if (socket.connecting) socket[CONNECTION].established();
  else socket.read(0);
  schedule(() => socket.destroyed || layer.start());
}

const suiteOf = (socket: TLSSocket) => SUITES.find(({ id }) => id === socket[HANDSHAKE].agreed?.[0]);

defineMembers(TLSSocket.prototype, {
  connect(...args: unknown[]) {
    if (typeof args.at(-1) === "function") this.once("connect", args.pop() as () => void);
    const transport = this[TRANSPORT] ?? new Socket({ blockList: (args[0] as Options)?.blockList });
    this._start();
    if (this[TRANSPORT] === undefined) adopt(this, transport);
    if (!this.destroyed) transport.connect(...args);
    return this;
  },

  _destroy(error: Error | null, done: Done) {
    this[CONNECTION].destroy(error, done);
    this[TRANSPORT]?.destroy?.();
  },

  getPeerCertificate(detailed?: boolean) {
    const { layer, context } = this[HANDSHAKE];
    if (this.destroyed) return null;
    const chain = (layer && op_tls("peerChain", [layer.session, ...context.trust])) ?? [];
    return detailed || chain.length === 0 ? toLinkedCertificates(chain) : toCertificate(chain[0]);
  },

  getCertificate() {
    const { identity } = this[HANDSHAKE].context;
    const description = identity && op_tls("describe", [identity]);
    return this.destroyed ? null : description ? toCertificate(description) : {};
  },

  getProtocol() {
    return this.destroyed ? null : (suiteOf(this)?.version ?? "unknown");
  },

  getCipher() {
    const suite = suiteOf(this);
    return this.destroyed
      ? null
      : suite && { name: suite.name, standardName: suite.standardName, version: suite.version };
  },

  getEphemeralKeyInfo() {
    if (this.destroyed || this[HANDSHAKE] instanceof ServerHandshake) return null;
    const group = GROUPS.find(({ id }) => id === this[HANDSHAKE].agreed?.[1]);
    return group ? { type: "ECDH", name: group.names[0], size: group.size } : {};
  },

  exportKeyingMaterial(length: number, label: string, context?: Uint8Array) {
    validateInteger(length, "length", 1, 65535);
    validateString(label, "label");
    if (context !== undefined && !ArrayBuffer.isView(context)) {
      throw invalidArgType("context", ["Buffer", "TypedArray", "DataView"], context);
    }
    // A copy, as another thread could make shared memory grow after the check.
    const bytes = context && new Uint8Array(bytesOf(context)!);
    // Each version limits one of the two. Past that, rustls wraps the label's length, and panics at the context's.
    const [name, size, room] =
      suiteOf(this)?.version === "TLSv1.3"
        ? ["label", Buffer.byteLength(label), 249]
        : ["context", bytes?.length ?? 0, 65535];
    if (size > room) throw outOfRange(name, `at most ${room} bytes long`, size);
    const { layer } = this[HANDSHAKE];
    const material = layer && op_tls("keyingMaterial", [layer.session, length, label, bytes]);
    if (material !== undefined) return Buffer.from(material);
    throw codedError(Error, "ERR_TLS_INVALID_STATE", "TLS socket connection must be securely established");
  },

  /** For an `ALPNCallback`. */
  setKeyCert(context: Options) {
    this[HANDSHAKE].context = context?.context ? contextOf(context) : new Context(context);
  },

  renegotiate(_options: unknown, callback?: Done) {
    const error = notSupported("TLS renegotiation");
    if (callback === undefined) throw error;
    nextTick(callback, error);
    return false;
  },

  // Sessions are never resumed or renegotiated, and records have one size.
  getSession: () => undefined,
  getTLSTicket: () => undefined,
  isSessionReused: () => false,
  disableRenegotiation() {},
  setMaxSendFragment: () => false,
  ...lacking("tlsSocket", "enableTrace", "getFinished", "getPeerFinished", "getSharedSigalgs"),
  ...lacking("tlsSocket", "getPeerX509Certificate", "getX509Certificate"),

  // Undocumented, but MySQL's clients use these two on a socket that they construct.
  _start() {
    this[HANDSHAKE].isEager = true;
    this[HANDSHAKE].layer?.greetSoon();
  },
  get ssl() {
    return this._handle ? { verifyError: () => this[HANDSHAKE].verifyError() } : null;
  },
});
