// One end of a channel, and the delivery of its messages. Every public class here is a face on this.

import { op_port_close, op_port_drop, op_port_is_done, op_port_listen } from "ext:ops";
import { hot } from "../base/hot.ts";
import { pack } from "../clone/clone.ts";
import { READY, unpack, type Unpacked } from "../clone/decode.ts";
import { getAsyncContext, setAsyncContext } from "../event_loop/async_context.ts";
import { callbacks } from "../event_loop/callbacks.ts";
import { Hold } from "../event_loop/liveness.ts";
import { addSource, afterClose, removeSource } from "../event_loop/loop.ts";
import { probes } from "../event_loop/probes.ts";
import { supervisor } from "../event_loop/supervisor.ts";
import { drain } from "../event_loop/ticks.ts";

export interface Receiver {
  /** `attachments` begins with the objects that were transferred. */
  message(value: any, attachments?: unknown[]): void;
  /** A message could not be decoded. */
  error(error: unknown): void;
  closed?(): void;
}

/** How many messages one port delivers before timers and other ports get their turn. */
const BATCH = 1000;
const EMPTY = 0;
/** Stands for the id once the endpoint has left this thread. Rust treats it as a closed channel. */
const GONE = 2 ** 30 - 1;

export class Endpoint {
  /** Active while the endpoint is on this thread. It starts unreferenced. */
  readonly hold = new Hold();
  /** It carries the runtime's own messages, at which `weft check` need not switch threads. */
  isInternal = false;
  #id: number;
  #token = addSource(() => this.#onReady(), "threads");
  #receiver: Receiver;
  #context = getAsyncContext();
  #flowing = false;
  #closing = false;
  #listened = false;

  constructor(id: number, receiver: Receiver) {
    this.#id = id;
    this.#receiver = receiver;
    this.hold.referenced = false;
    this.hold.active = true;
    op_port_listen(id, this.#token);
  }

  get id(): number {
    return this.#id;
  }

  get isOpen(): boolean {
    return this.#id !== GONE && !this.#closing;
  }

  /** While it does not flow, messages wait in its queue. */
  set flowing(flowing: boolean) {
    if (flowing && !this.#flowing) op_port_listen(this.#id, this.#token);
    this.#flowing = flowing;
  }

  /** An endpoint flows, and keeps its thread alive, from its first listener until it loses the last. */
  followListeners(type: string, count: number): void {
    const listened = count > 0;
    if (type !== "message" || listened === this.#listened) return;
    this.flowing = this.hold.referenced = this.#listened = listened;
  }

  post(value: unknown, transfer?: readonly object[]): void {
    if (!this.isInternal) probes.step?.("postMessage");
    pack(value, transfer);
    if (!hot.portSend(this.#id)) {
      supervisor.warn("The target port was posted to itself, and the communication channel was lost", "Warning");
    }
  }

  /** Takes the next message at once. */
  receive(): { message: unknown } | undefined {
    probes.step?.("receiveMessageOnPort");
    const status = hot.portReceive(this.#id);
    return status > EMPTY ? { message: unpack(status) } : undefined;
  }

  #onReady(): void {
    if (this.#closing) return;
    for (let left = BATCH; left > 0; left--) {
      if (!this.#flowing) return op_port_is_done(this.#id) ? this.close() : undefined;
      const status = hot.portReceive(this.#id);
      if (status <= EMPTY) return status === EMPTY ? undefined : this.close();
      this.#deliver(status);
      if (!this.isInternal) probes.step?.("looks for another message");
    }
    // The rest wait for the next turn.
    op_port_listen(this.#id, this.#token);
  }

  /** Delivers all that is queued. Only for a channel whose other end is gone, or has stopped posting. */
  flush(): void {
    for (let status; (status = hot.portReceive(this.#id)) > EMPTY;) this.#deliver(status);
  }

  #deliver(status: number): void {
    probes.task?.(this.isInternal ? "report" : "message");
    setAsyncContext(this.#context);
    let decoded = false;
    try {
      const unpacked: Unpacked | undefined = status === READY ? undefined : { attachments: undefined };
      const value = unpack(status, unpacked);
      decoded = true;
      callbacks.invoke(this.#receiver.message, this.#receiver, [value, unpacked?.attachments]);
    } catch (error) {
      this.#fail(error, decoded);
    }
    drain();
  }

  #fail(error: unknown, decoded: boolean): void {
    try {
      if (decoded) throw error;
      this.#receiver.error(error);
    } catch (uncaught) {
      supervisor.uncaught(uncaught);
    }
  }

  /** Closes the channel now, and tells the receiver in the close phase. */
  close(): void {
    if (!this.isOpen) return;
    this.#closing = true;
    op_port_close(this.#id);
    afterClose(() => {
      op_port_drop(this.#leave());
      this.#tellClosed();
    });
  }

  /** Gives up the endpoint, still open and with its queue, for a message to take. */
  release(): number {
    afterClose(() => this.#tellClosed());
    return this.#leave();
  }

  #leave(): number {
    const id = this.#id;
    this.#id = GONE;
    this.hold.active = false;
    removeSource(this.#token);
    return id;
  }

  #tellClosed(): void {
    setAsyncContext(this.#context);
    this.#receiver.closed?.();
  }
}
