// What the two ends of a connection share: a parser that listens to a socket, until the socket closes or
// passes to someone else.

import { getAsyncContext, setAsyncContext } from "../../event_loop/async_context.ts";
import { supervisor } from "../../event_loop/supervisor.ts";
import { RawBuffer } from "../buffer/allocate.ts";
import { Buffer } from "../buffer/buffer.ts";
import type { Listener } from "../events/emitter.ts";
import { CONNECTION, type Connection } from "../net/connection.ts";
import { asBuffer } from "../stream/chunks.ts";
import type { StreamLike } from "../stream/stream.ts";
import { Subscriptions } from "../stream/subscriptions.ts";
import type { Intake } from "./incoming.ts";
import { Parser, type Receiver } from "./parser.ts";
import type { ParserOptions, REQUEST, RESPONSE } from "./syntax.ts";

export abstract class Link implements Receiver {
  readonly socket: StreamLike;
  protected readonly parser: Parser;
  /** That of the program's callbacks. */
  protected readonly context: unknown;
  /** Of the message whose body is being received. */
  protected intake: Intake | undefined = undefined;
  /** That message holds all that it should, unread. */
  protected full = false;
  readonly #subscriptions = new Subscriptions();
  #tapped: Connection | undefined = undefined;
  #paused = false;

  constructor(socket: StreamLike, kind: typeof REQUEST | typeof RESPONSE, options: ParserOptions, context: unknown) {
    this.socket = socket;
    this.parser = new Parser(kind, options, this);
    this.context = context;
  }

  abstract onHead(): boolean;
  abstract onFault(error: Error): void;
  abstract onStop(rest: Buffer): void;
  protected abstract onSocketEnd(): void;
  protected abstract onSocketError(error: Error): void;
  protected abstract onSocketClose(): void;
  protected abstract onSocketDrain(): void;
  protected abstract onSocketTimeout(): void;

  protected listen(): void {
    const onData = this.#on("data", this.#onData);
    this.#on("end", this.onSocketEnd);
    this.#on("error", this.onSocketError);
    this.#on("close", this.onSocketClose);
    this.#on("drain", this.onSocketDrain);
    this.#on("timeout", this.onSocketTimeout);
    // It may have been accepted paused, or have had its first bytes looked at.
    if (this.socket.readableFlowing === false) this.socket.resume();
    this.#tap(onData);
  }

  #on(name: string, handle: (this: this, argument: any) => void): Listener {
    const listener = (argument: unknown) => {
      const outer = getAsyncContext();
      setAsyncContext(this.context);
      handle.call(this, argument);
      setAsyncContext(outer);
    };
    this.#subscriptions.on(this.socket, name, listener);
    return listener;
  }

  /** While nobody else listens to a `net.Socket`, its bytes are parsed where they were read, with no event. */
  #tap(onData: Listener): void {
    const { socket } = this;
    const inside: Connection | undefined = socket[CONNECTION];
    if (inside === undefined || inside.sink !== undefined) return;
    const state = socket._readableState;
    this.#tapped = inside;
    inside.sink = (bytes, count) => {
      const lent = new RawBuffer(bytes.buffer, bytes.byteOffset, count);
      if (socket._events.data !== onData || !state.flowing || state.length > 0) return socket.push(new RawBuffer(lent));
      const outer = getAsyncContext();
      setAsyncContext(this.context);
      this.receive(lent, true);
      setAsyncContext(outer);
      return true;
    };
  }

  protected stopListening(): void {
    this.#subscriptions.cancel();
    if (this.#tapped === undefined) return;
    this.#tapped.sink = undefined;
    this.#tapped.setReading(true);
    this.#tapped = undefined;
  }

  /** Leaves the socket as if nobody had read from it yet, for another protocol. */
  protected handOver(): void {
    this.stopListening();
    this.socket.readableFlowing = null;
  }

  #onData(data: Buffer | string): void {
    this.receive(typeof data === "string" ? Buffer.from(data, this.socket.readableEncoding) : asBuffer(data), false);
  }

  protected receive(bytes: Buffer, lent: boolean): void {
    this.parser.feed(bytes, lent);
  }

  onBody(chunk: Buffer): void {
    try {
      if (this.intake!.push(chunk)) return;
      this.full = true;
      this.regulate();
    } catch (error) {
      supervisor.uncaught(error);
    }
  }

  onEnd(trailers: string): void {
    const { intake } = this;
    this.intake = undefined;
    try {
      intake?.end(trailers);
    } catch (error) {
      supervisor.uncaught(error);
    }
    this.wantMore();
  }

  wantMore(): void {
    if (!this.full) return;
    this.full = false;
    this.regulate();
  }

  /** Whether to read no more for now. */
  protected get congested(): boolean {
    return this.full;
  }

  protected regulate(): void {
    if (this.congested === this.#paused) return;
    this.#paused = !this.#paused;
    if (this.#paused) this.socket.pause();
    else this.socket.resume();
  }
}
