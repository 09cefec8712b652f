// A client's use of a socket for one request and its response.

import { supervisor } from "../../event_loop/supervisor.ts";
import { nextTick } from "../../event_loop/ticks.ts";
import type { StreamLike } from "../stream/stream.ts";
import { requestFailed, requestSent, responseReceived } from "./channels.ts";
import defer * as errors from "./errors.ts";
import { IncomingMessage, INTAKE } from "./incoming.ts";
import { Link } from "./link.ts";
import { SENDER } from "./outgoing.ts";
import type { ClientRequest } from "./request.ts";
import type { Carrier, Sender } from "./sender.ts";
import { CHUNKED, HAS_CODING, HAS_LENGTH, KEEP_ALIVE, RESPONSE, UPGRADE } from "./syntax.ts";

export function emitError(request: ClientRequest, error: unknown): void {
  requestFailed.publish({ request, error });
  request.emit("error", error);
}

export class Exchange extends Link implements Carrier {
  readonly #request: ClientRequest;
  #upgraded = false;
  /** The request has emitted its one error. */
  #failed = false;
  #timedOut = false;
  #released = false;

  constructor(request: ClientRequest, socket: StreamLike, context: unknown) {
    super(socket, RESPONSE, request, context);
    this.#request = request;
    request[SENDER].carrier = this;
    request[SENDER].attach(socket);
    if (requestSent.hasSubscribers) request.once("prefinish", () => requestSent.publish({ request }));
    this.listen();
  }

  onHead(): boolean {
    const { parser, socket } = this;
    const request = this.#request;
    if (request.res !== null) {
      // Nobody asked for it, and the next request on this socket must not take it for its own.
      parser.stop();
      socket.destroy();
      return false;
    }
    const { status, flags } = parser;
    const response = new IncomingMessage(socket);
    response[INTAKE].begin(parser, this, request.joinDuplicateHeaders);
    response.statusCode = status;
    response.statusMessage = parser.label;
    const interim = status >= 100 && status < 200 && status !== 101;
    const hasBody = !interim && request.method !== "HEAD" && status !== 101 && status !== 204 && status !== 304;
    try {
      if (interim) this.#inform(response);
      else this.#respond(response, flags, hasBody);
    } catch (error) {
      supervisor.uncaught(error);
    }
    return hasBody;
  }

  #inform(response: IncomingMessage): void {
    const { statusCode, statusMessage, httpVersion, httpVersionMajor, httpVersionMinor, headers, rawHeaders } =
      response;
    if (statusCode === 100) this.#request.emit("continue");
    const information = { statusCode, statusMessage, httpVersion, httpVersionMajor, httpVersionMinor };
    this.#request.emit("information", { ...information, headers, rawHeaders });
  }

  #respond(response: IncomingMessage, flags: number, hasBody: boolean): void {
    const request = this.#request;
    this.intake = response[INTAKE];
    request.res = response;
    if (request.method === "CONNECT" || (response.statusCode === 101 && flags & UPGRADE)) {
      this.#upgraded = response.upgrade = true;
      return this.parser.stop();
    }
    const delimited = !hasBody || flags & CHUNKED || (flags & (HAS_LENGTH | HAS_CODING)) === HAS_LENGTH;
    if (!(flags & KEEP_ALIVE) || !delimited || response.statusCode === 101) request.shouldKeepAlive = false;
    response.req = request;
    response.on("end", () => this.#onResponseEnd());
    responseReceived.publish({ request, response });
    if (request.aborted || !request.emit("response", response)) this.intake?.discard();
  }

  onStop(rest: Buffer): void {
    if (!this.#upgraded) return;
    const { socket } = this;
    const request = this.#request;
    const event = request.method === "CONNECT" ? "connect" : "upgrade";
    this.onEnd("");
    if (request.listenerCount(event) === 0) return void socket.destroy();
    this.handOver();
    socket._httpMessage = null;
    socket.emit("agentRemove");
    request.destroyed = true;
    request.emit(event, request.res, socket, rest);
    request[SENDER].close();
  }

  onHeld(): void {}

  onSent(sender: Sender): void {
    sender.emitFinish();
    if (this.#request.res?.readableEnded) this.#release();
  }

  #onResponseEnd(): void {
    const { socket } = this;
    const request = this.#request;
    if (request.shouldKeepAlive) return this.#release();
    if (!socket.writable) return;
    if (socket.destroySoon) socket.destroySoon();
    else socket.end();
  }

  /** Gives the socket back, if both messages are through and it can carry more. */
  #release(): void {
    const { socket } = this;
    const request = this.#request;
    if (this.#released || !request.shouldKeepAlive || !request[SENDER].flushed || socket.destroyed) return;
    if (!this.parser.idle) return void socket.destroy();
    this.#released = request.destroyed = true;
    request.res!.socket = null;
    if (socket.timeout > 0) socket.setTimeout(0);
    nextTick(() => {
      this.stopListening();
      request[SENDER].close();
      socket.emit("free");
    });
  }

  #fail(error: Error): void {
    if (this.#failed || this.#released) return;
    this.#failed = true;
    emitError(this.#request, error);
  }

  onFault(error: Error): void {
    this.parser.stop();
    this.socket.destroy();
    this.#fail(error);
  }

  protected onSocketError(error: Error): void {
    this.socket.destroy();
    this.#fail(error);
  }

  protected onSocketEnd(): void {
    this.parser.finish();
    this.socket.destroy();
    if (this.#request.res === null) this.#fail(errors.connectionReset("socket hang up"));
  }

  protected onSocketClose(): void {
    const request = this.#request;
    const response = request.res;
    // What the socket still holds may complete the response.
    while (this.socket.readableLength > 0 && this.socket.read() !== null);
    this.parser.stop();
    request.destroyed = true;
    if (response === null) this.#fail(errors.connectionReset("socket hang up"));
    else if (!response.complete) response.destroy(errors.connectionReset("aborted"));
    request[SENDER].close();
  }

  protected onSocketDrain(): void {
    this.#request[SENDER].drained();
  }

  protected onSocketTimeout(): void {
    const request = this.#request;
    if (!this.#timedOut) request.emit("timeout");
    this.#timedOut = true;
    request.res?.emit("timeout");
  }
}
