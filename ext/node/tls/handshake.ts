// Each side's part in a handshake: what it offers, and which peers it admits.

import { type Offer, op_tls, type Session } from "ext:ops";
import { codedError, invalidArgValue, outOfRange } from "../../base/errors.ts";
import { bytesOf } from "../../web/encoding/bytes.ts";
import { utf8 } from "../../web/encoding/codecs.ts";
import { TCP_QUICKACK } from "../net/options.ts";
import type { Options } from "../stream/side.ts";
import type { StreamLike } from "../stream/stream.ts";
import { Context, contextOf } from "./context.ts";
import { Layer, type Negotiator } from "./layer.ts";
import type { TLSSocket } from "./socket.ts";

/** Converts `ALPNProtocols`: a list of names, or the names as they are sent, each after its length. */
export function toProtocols(given: unknown): Uint8Array[] {
  const names: Uint8Array[] = Array.isArray(given) ? given.map((name) => bytesOf(name) ?? utf8.encode(`${name}`)) : [];
  const packed = bytesOf(given) ?? new Uint8Array(0);
  for (let at = 0; at < packed.length; at += 1 + packed[at]) names.push(packed.slice(at + 1, at + 1 + packed[at]));
  for (const [index, { length }] of names.entries()) {
    if (length === 0) throw invalidArgValue("options.ALPNProtocols", given, "must not have an empty name");
    if (length <= 255) continue;
    const error = outOfRange("options.ALPNProtocols", "<= 255", length);
    const subject = `The byte length of the protocol at index ${index}`;
    error.message = `${subject} exceeds the maximum length. It must be <= 255. Received ${length}`;
    throw error;
  }
  return names;
}

const reset = (message: string, options?: ErrorOptions) =>
  Object.assign(new Error(message, options), { code: "ECONNRESET" });

export abstract class Handshake implements Negotiator {
  context: Context;
  isEager = false;
  layer: Layer | undefined;
  /** The suite and the group, once they are agreed. */
  agreed: [suite: number, group: number] | undefined;
  protected readonly socket: TLSSocket;
  protected readonly options: Options;
  protected protocols: Uint8Array[];

  constructor(socket: TLSSocket, options: Options) {
    this.socket = socket;
    this.options = options;
    this.context = options.secureContext ? contextOf(options.secureContext) : new Context(options);
    this.protocols = toProtocols(options.ALPNProtocols);
  }

  protected abstract open(): Session;
  /** The error that ends the connection, if the peer is not to be admitted. */
  protected abstract judge(): Error | undefined;
  abstract abandoned(): Error;

  createLayer(transport: StreamLike): Layer {
    return (this.layer = new Layer(transport, this.open(), this));
  }

  protected get offer(): Offer {
    const { suites, groups, identity } = this.context;
    if (suites.length === 0) {
      const message = "The options leave no cipher suite: Weft has TLS 1.3, and TLS 1.2 with ECDHE and AEAD ciphers";
      throw codedError(Error, "ERR_SSL_NO_PROTOCOLS_AVAILABLE", message);
    }
    return [suites, groups, this.protocols, identity];
  }

  /** Why the peer's chain of certificates is not to be trusted, unless it is. */
  verifyError(): Error | null {
    const verdict = this.layer && op_tls("verify", [this.layer.session, ...this.context.trust]);
    if (verdict === true) return null;
    const [code, message] = verdict ?? ["UNSPECIFIED", "the connection is not established"];
    return Object.assign(new Error(message), { code });
  }

  protected record(error: (Error & { code?: string }) | null | undefined): void {
    this.socket.authorized = !error;
    if (error) this.socket.authorizationError = error.code || error.message;
  }

  admit(): boolean {
    const [suite, group, protocol] = op_tls("agreement", [this.layer!.session])!;
    this.agreed = [suite, group];
    this.socket.alpnProtocol = protocol;
    try {
      const refusal = this.judge();
      if (refusal) this.socket.destroy(refusal);
    } catch (error) {
      this.socket.destroy(error as Error);
    }
    return !this.socket.destroyed;
  }

  secured(): void {
    this.socket.secureConnecting = false;
    this.socket.emit("secure");
  }
}

export class ClientHandshake extends Handshake {
  /** Set by `tls.connect`. As in Node, a socket that was made otherwise leaves the host's name to the program. */
  checkIdentity: (() => Error | undefined) | undefined;

  protected open(): Session {
    return op_tls("newClient", [this.socket.servername || "", ...this.offer]);
  }

  protected judge(): Error | undefined {
    this.socket.servername ||= false;
    if (this.checkIdentity === undefined && !this.options.rejectUnauthorized) return undefined;
    const error = this.verifyError() ?? this.checkIdentity?.();
    if (this.checkIdentity !== undefined) this.record(error);
    return this.options.rejectUnauthorized ? error : undefined;
  }

  override secured(): void {
    this.socket.secureConnecting = false;
    if (this.checkIdentity !== undefined) this.socket.emit("secureConnect");
    super.secured();
  }

  abandoned(): Error {
    const { path, host, port, localAddress } = this.options;
    const error = reset("Client network socket disconnected before secure TLS connection was established");
    return Object.assign(error, { path, host, port, localAddress });
  }
}

export class ServerHandshake extends Handshake {
  protected open(): Session {
    return op_tls("newServer", []);
  }

  greeted(): void {
    const { socket } = this;
    const [servername, protocols] = op_tls("greeting", [this.layer!.session]);
    socket.servername = servername ?? false;
    let answered = false;
    const answer = (error?: Error | null, context?: unknown) => {
      if (answered)
        return void socket.destroy(codedError(Error, "ERR_MULTIPLE_CALLBACK", "Callback called multiple times"));
      answered = true;
      if (error || socket.destroyed) return void socket.destroy(error ?? undefined);
      let offer;
      try {
        if (context) this.context = contextOf(context, "Invalid SNI context");
        if (protocols !== undefined && this.options.ALPNCallback) this.#chooseProtocol(servername, protocols);
        offer = this.offer;
      } catch (failure) {
        return void socket.destroy(failure as Error);
      }
      const { requestCert, rejectUnauthorized } = this.options;
      const policy = [!!requestCert, !!rejectUnauthorized, this.context.honorCipherOrder ?? true] as const;
      this.layer!.advance(op_tls("accept", [this.layer!.session, ...offer, ...policy]));
    };
    if (servername !== undefined && this.options.SNICallback) this.options.SNICallback.call(socket, servername, answer);
    else answer();
  }

  #chooseProtocol(servername: string | undefined, protocols: string[]): void {
    const chosen = this.options.ALPNCallback.call(this.socket, { servername: servername ?? false, protocols });
    if (chosen !== undefined && !protocols.includes(chosen)) {
      const offered = `the client's offered protocols (${protocols.join(", ")})`;
      const message = `ALPN callback returned a value (${chosen}) that did not match any of ${offered}`;
      throw codedError(TypeError, "ERR_TLS_ALPN_CALLBACK_INVALID_RESULT", message);
    }
    // No client can offer an empty name, so that has the handshake fail with the proper alert.
    this.protocols = [utf8.encode(chosen ?? "")];
  }

  protected judge(): Error | undefined {
    if (!this.options.requestCert) return undefined;
    const cause = this.verifyError();
    this.record(cause);
    return cause && this.options.rejectUnauthorized ? reset("socket hang up", { cause }) : undefined;
  }

  override secured(): void {
    // No ticket follows to carry the acknowledgement, for which a client's first write may be waiting.
    this.layer!.setOption(TCP_QUICKACK, true);
    super.secured();
  }

  abandoned(): Error {
    return reset("socket hang up");
  }
}
