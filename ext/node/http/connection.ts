// A server's end of one connection. Requests may come ahead of their turn; responses leave in order.

import { op_now } from "ext:ops";
import { Queue } from "../../base/queue.ts";
import { getAsyncContext, setAsyncContext } from "../../event_loop/async_context.ts";
import { supervisor } from "../../event_loop/supervisor.ts";
import { nextTick } from "../../event_loop/ticks.ts";
import { setTimeout, type Timeout } from "../../event_loop/timers.ts";
import type { StreamLike } from "../stream/stream.ts";
import { requestReceived, responseSent } from "./channels.ts";
import defer * as errors from "./errors.ts";
import { type IncomingMessage, INTAKE } from "./incoming.ts";
import { Link } from "./link.ts";
import { STATUS_CODES } from "./names.ts";
import { SENDER } from "./outgoing.ts";
import type { ServerResponse } from "./response.ts";
import type { Carrier, Sender } from "./sender.ts";
import type { Site } from "./site.ts";
import { HAS_CODING, HAS_EXPECT, HAS_HOST, HAS_LENGTH, KEEP_ALIVE, REQUEST, UPGRADE, VERSION_1_1 } from "./syntax.ts";

/** Past this many unanswered requests, a connection is not read. */
const MAX_PIPELINED = 1024;

const STATUS_OF_FAULT: Record<string, number | undefined> = {
  ERR_HTTP_REQUEST_TIMEOUT: 408,
  HPE_CHUNK_EXTENSIONS_OVERFLOW: 413,
  HPE_HEADER_OVERFLOW: 431,
};

function refuseEncoding(): never {
  throw errors.socketEncoding();
}

const close = (sender: Sender): void => sender.close();

export class Connection extends Link implements Carrier {
  readonly #site: Site;
  /** The responses that are not yet sent. The first has the socket. */
  readonly #responses = new Queue<ServerResponse>();
  #heldSize = 0;
  #requests = 0;
  /** The request with which the client leaves HTTP. */
  #upgrade: IncomingMessage | undefined = undefined;
  /** The client takes responses more slowly than it asks for them. */
  #backedUp = false;
  #closesWhenDone = false;
  #failed = false;

  // Reading the clock is cheaper than moving a timer for each request.
  /** When the request that is being received began, or -1. A new connection counts as one. */
  #receivingSince = op_now();
  #quietSince = 0;
  #keepAliveTimer: Timeout | undefined = undefined;
  /** The socket's own timeout is set aside between requests. */
  #timeoutSuspended = false;

  constructor(site: Site, socket: StreamLike) {
    super(socket, REQUEST, site.server, getAsyncContext());
    this.#site = site;
    socket.server = site.server;
    socket.setEncoding = refuseEncoding;
    if (site.server.timeout) socket.setTimeout?.(site.server.timeout);
    this.listen();
  }

  get idle(): boolean {
    return this.parser.idle && this.#responses.size === 0;
  }

  /** Whether all that is left to do is to write out a response that has ended. */
  get onlyFlushing(): boolean {
    return this.parser.idle && this.#responses.size === 1 && this.#responses.first().finished;
  }

  closeWhenDone(): void {
    this.#closesWhenDone = true;
  }

  /** Fails a request that is taking too long to arrive. */
  checkDeadlines(now: number): void {
    if (this.#receivingSince < 0) return;
    const { headersTimeout, requestTimeout } = this.#site.server;
    const waited = now - this.#receivingSince;
    const headIsLate = this.intake === undefined && headersTimeout > 0 && waited > headersTimeout;
    if (!headIsLate && !(requestTimeout > 0 && waited > requestTimeout)) return;
    this.#receivingSince = -1;
    this.onFault(errors.requestTimeout());
  }

  protected override receive(bytes: Buffer, lent: boolean): void {
    super.receive(bytes, lent);
    if (this.parser.idle) return;
    this.#quietSince = op_now();
    if (this.#receivingSince < 0) this.#receivingSince = this.#quietSince;
  }

  onHead(): boolean {
    try {
      this.#admit();
    } catch (error) {
      supervisor.uncaught(error);
    }
    setAsyncContext(this.context);
    return true;
  }

  #admit(): void {
    const { parser, socket } = this;
    const site = this.#site;
    const { server } = site;
    const { flags } = parser;
    const request = new site.Request(socket);
    const intake = (this.intake = request[INTAKE]);
    intake.begin(parser, this, server.joinDuplicateHeaders);
    request.method = parser.method;
    request.url = parser.label;
    if (this.#timeoutSuspended) {
      this.#timeoutSuspended = false;
      socket.setTimeout(server.timeout || 0);
    }
    if (parser.method === "CONNECT" || (flags & UPGRADE && server.shouldUpgradeCallback(request))) {
      request.upgrade = true;
      this.#upgrade = request;
      return parser.stop();
    }
    if (!(flags & KEEP_ALIVE)) parser.expectNoMore();
    if (site.skipsEmptyBodies && !(flags & (HAS_LENGTH | HAS_CODING))) intake.skip();

    const response = new site.Response(request, site.responseOptions);
    const sender = response[SENDER];
    site.prepare(sender);
    sender.carrier = this;
    sender.answers = intake;
    response.shouldKeepAlive = (flags & KEEP_ALIVE) !== 0;
    if (requestReceived.hasSubscribers) requestReceived.publish({ request, response, socket, server });
    this.#responses.push(response);
    if (this.#responses.size === 1) sender.attach(socket);
    this.#checkBacklog();
    if (flags & VERSION_1_1) this.#dispatch(request, response, flags);
    else server.emit("request", request, response);
  }

  /** Applies the rules that are new in HTTP/1.1. */
  #dispatch(request: IncomingMessage, response: ServerResponse, flags: number): void {
    const { server } = this.#site;
    if (!(flags & HAS_HOST) && server.requireHostHeader) {
      return void response.writeHead(400, ["Connection", "close"]).end();
    }
    const limit = server.maxRequestsPerSocket;
    if (limit > 0) {
      response.maxRequestsOnConnectionReached = ++this.#requests >= limit;
      if (this.#requests > limit) {
        server.emit("dropRequest", request, this.socket);
        return void response.writeHead(503).end();
      }
    }
    if (flags & HAS_EXPECT) {
      if (!/\b100-continue\b/i.test(request.headers.expect as string)) {
        return void (server.emit("checkExpectation", request, response) || response.writeHead(417).end());
      }
      response._expect_continue = true;
      if (server.emit("checkContinue", request, response)) return;
      response.writeContinue();
    }
    server.emit("request", request, response);
  }

  override onEnd(trailers: string): void {
    this.#receivingSince = -1;
    super.onEnd(trailers);
  }

  onStop(rest: Buffer): void {
    const { socket } = this;
    const request = this.#upgrade;
    if (request === undefined) return;
    this.#backedUp = false;
    this.regulate();
    this.onEnd("");
    this.#leave();
    this.handOver();
    socket.setEncoding = Object.getPrototypeOf(socket).setEncoding;
    if (this.#responses.size > 0) socket.once("close", () => this.onSocketClose());
    const event = request.method === "CONNECT" ? "connect" : "upgrade";
    if (!this.#site.server.emit(event, request, socket, rest)) socket.destroy();
  }

  onFault(error: NodeJS.ErrnoException): void {
    const { socket } = this;
    this.#failed = true;
    if (this.#site.server.emit("clientError", error, socket)) return;
    if (socket.writable && !socket._httpMessage?.[SENDER].headSent) {
      const status = STATUS_OF_FAULT[error.code!] ?? 400;
      socket.write(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n`);
    }
    socket.destroy(error);
  }

  protected onSocketError(error: Error): void {
    if (!this.#failed) this.onFault(error);
  }

  protected onSocketEnd(): void {
    const error = this.parser.finish();
    if (error !== undefined) this.onFault(error);
    else if (this.#site.server.httpAllowHalfOpen && this.#responses.size > 0) this.closeWhenDone();
    else if (this.socket.writable) this.socket.end();
  }

  protected onSocketClose(): void {
    const unanswered = this.#responses.shiftAll();
    const unfinished = this.intake?.message;
    this.#leave();
    this.parser.stop();
    for (const { [SENDER]: sender } of unanswered) {
      sender.answers!.message.destroy(errors.connectionReset("aborted"));
      sender.answers!.abandon();
      sender.close();
    }
    unfinished?.destroy(errors.connectionReset("aborted"));
  }

  #leave(): void {
    this.#keepAliveTimer?.close();
    this.#site.remove(this);
  }

  protected onSocketTimeout(): void {
    const { socket } = this;
    const heard = [this.intake?.message, socket._httpMessage, this.#site.server].map((emitter) =>
      emitter?.emit("timeout", socket),
    );
    if (!heard.includes(true)) socket.destroy();
  }

  protected onSocketDrain(): void {
    if (this.#backedUp) this.#checkBacklog();
    this.socket._httpMessage?.[SENDER].drained();
  }

  onHeld(change: number): void {
    this.#heldSize += change;
  }

  #checkBacklog(): void {
    const { socket } = this;
    const waiting = this.#responses.size;
    // The only request must be read on, as its response may be waiting for its body.
    const backedUp =
      waiting > 1 &&
      (waiting > MAX_PIPELINED || socket.writableNeedDrain || this.#heldSize > socket.writableHighWaterMark);
    if (backedUp === this.#backedUp) return;
    this.#backedUp = backedUp;
    this.regulate();
  }

  protected override get congested(): boolean {
    return this.full || this.#backedUp;
  }

  onSent(sender: Sender): void {
    const { socket } = this;
    const response = this.#responses.shift();
    const intake = sender.answers!;
    if (responseSent.hasSubscribers) {
      responseSent.publish({ request: intake.message, response, socket, server: this.#site.server });
    }
    socket._httpMessage = response.socket = null;
    if (!intake.consumed && !intake.state?.dataEmitted) intake.discard();
    this.#advance(response.shouldKeepAlive);
    const watched = response._events !== undefined;
    if (watched) nextTick(close, sender);
    sender.emitFinish();
    if (!watched) sender.close();
  }

  /** Goes on from a response that has been sent. */
  #advance(keepAlive: boolean): void {
    const { socket } = this;
    if (!keepAlive || (this.#closesWhenDone && this.#responses.size === 0)) {
      if (socket.destroySoon) socket.destroySoon();
      else socket.end();
    } else if (this.#responses.size > 0) {
      const next = this.#responses.first();
      next[SENDER].attach(socket);
      next.emit("socket", socket);
      next[SENDER].flush();
    } else if (this.#upgrade === undefined) {
      this.#awaitNext();
    }
    if (this.#backedUp) this.#checkBacklog();
  }

  /** Clients are told of a shorter time than this, so that they do not race with the closing. */
  get #patience(): number {
    const { keepAliveTimeout, keepAliveTimeoutBuffer } = this.#site.server;
    return keepAliveTimeout > 0 ? keepAliveTimeout + (keepAliveTimeoutBuffer >= 0 ? keepAliveTimeoutBuffer : 1000) : 0;
  }

  #awaitNext(): void {
    if (this.#patience === 0) return;
    this.#quietSince = op_now();
    if (this.#keepAliveTimer === undefined) this.#watchQuiet(this.#patience);
    if (this.socket.timeout > 0) {
      this.#timeoutSuspended = true;
      this.socket.setTimeout(0);
    }
  }

  #watchQuiet(delay: number): void {
    const check = () => {
      this.#keepAliveTimer = undefined;
      if (this.#responses.size > 0 || this.#patience === 0) return;
      const left = this.#quietSince + this.#patience - op_now();
      if (left >= 1) this.#watchQuiet(left);
      else this.socket.emit("timeout");
    };
    this.#keepAliveTimer = setTimeout(check, Math.min(delay, 2 ** 31 - 1)).unref();
  }
}
