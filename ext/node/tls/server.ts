// `tls.Server`.

import { codedError, invalidArgType, lacking } from "../../base/errors.ts";
import { validateNumber } from "../../base/validate.ts";
import { setTimeout } from "../../event_loop/timers.ts";
import { captureRejectionSymbol } from "../events/emitter.ts";
import { Server as NetServer } from "../net/server.ts";
import type { Options } from "../stream/side.ts";
import { defineMembers, inherit, isInstance, type StreamLike } from "../stream/stream.ts";
import { type Context, contextOf, SecureContext } from "./context.ts";
import { toProtocols } from "./handshake.ts";
import { TLSSocket, validateCallbacks } from "./socket.ts";

const STATE = Symbol("state");

interface State {
  options: Options;
  context: SecureContext;
  /** From `addContext`, oldest first. */
  named: [labels: string[], context: Context][];
}

export interface Server extends NetServer {
  [STATE]: State;
  requestCert: boolean;
  rejectUnauthorized: boolean;
}

type Listener = (socket: TLSSocket) => void;

interface ServerConstructor {
  (this: object, options?: Options | Listener, listener?: Listener): void;
  new (options?: Options | Listener, listener?: Listener): Server;
  prototype: Server;
}

export const Server = function Server(this: Server, given?: Options | Listener, listener?: Listener): unknown {
  if (!isInstance(this, Server)) return Reflect.construct(Server, [given, listener]);
  if (typeof given === "function") [given, listener] = [undefined, given as Listener];
  if (typeof (given ?? {}) !== "object") throw invalidArgType("options", "Object", given);
  const { handshakeTimeout, SNICallback, ALPNCallback, ALPNProtocols, ...rest }: Options = given ?? {};
  const options = { handshakeTimeout: handshakeTimeout || 120_000, SNICallback, ALPNCallback, ALPNProtocols };
  validateNumber(options.handshakeTimeout, "options.handshakeTimeout");
  validateCallbacks(options);
  options.ALPNProtocols &&= toProtocols(ALPNProtocols);
  this[STATE] = { options, context: new SecureContext(rest), named: [] };
  this.requestCert = rest.requestCert === true;
  this.rejectUnauthorized = rest.rejectUnauthorized !== false;
  NetServer.call(this, rest, secure as never);
  if (listener) this.on("secureConnection", listener);
} as unknown as ServerConstructor;

inherit(Server, NetServer);

/** The latest context that was added for `servername`. */
function contextNamed({ named }: State, servername: string): Context | undefined {
  const labels = servername.split(".");
  const fits = (pattern: string[]) =>
    pattern.length === labels.length && pattern.every((label, index) => label === "*" || label === labels[index]);
  return named.findLast(([pattern]) => fits(pattern))?.[1];
}

function secure(this: Server, transport: StreamLike): void {
  const state = this[STATE];
  const byName = (name: string, done: Function) => done(null, contextNamed(state, name));
  const socket = new TLSSocket(transport, {
    ...state.options,
    SNICallback: state.options.SNICallback ?? byName,
    isServer: true,
    server: this,
    secureContext: state.context,
    requestCert: this.requestCert,
    rejectUnauthorized: this.rejectUnauthorized,
    highWaterMark: this.highWaterMark,
  });
  const giveUp = () => socket.destroy(codedError(Error, "ERR_TLS_HANDSHAKE_TIMEOUT", "TLS handshake timeout"));
  const timer = setTimeout(giveUp, state.options.handshakeTimeout).unref();
  const onError = (error: Error) => this.emit("tlsClientError", error, socket);
  socket.on("error", onError);
  socket.once("close", () => timer.close());
  socket.once("secure", () => {
    timer.close();
    // A client that vanishes must not end a server whose program did not think of it.
    socket.off("error", onError).on("error", () => {});
    if (this.pauseOnConnect) socket.pause();
    this.emit("secureConnection", socket);
  });
}

defineMembers(Server.prototype, {
  setSecureContext(options: Options) {
    if (typeof options !== "object" || options === null) throw invalidArgType("options", "object", options);
    this[STATE].context = new SecureContext(options);
  },

  addContext(servername: string, context: Options) {
    if (!servername) {
      const message = '"servername" is required parameter for Server.addContext';
      throw codedError(Error, "ERR_TLS_REQUIRED_SERVER_NAME", message);
    }
    const made = contextOf(context instanceof SecureContext ? context : new SecureContext(context));
    this[STATE].named.push([servername.toLowerCase().split("."), made]);
  },

  [captureRejectionSymbol](error: Error, event: string, socket: TLSSocket) {
    if (event === "secureConnection") socket.destroy(error);
    else (NetServer.prototype as any)[captureRejectionSymbol].call(this, error, event, socket);
  },

  ...lacking("tlsServer", "getTicketKeys", "setTicketKeys"),
});
