// Messages between two processes, on a Unix socket, in Node's protocol. A descriptor travels beside its message,
// which later messages wait behind until the peer has acknowledged it.

import { op_child_process, op_net } from "ext:ops";
import defer * as errno from "../../base/errno.ts";
import { codedError } from "../../base/errors.ts";
import { setAsyncContext } from "../../event_loop/async_context.ts";
import { Watcher } from "../../event_loop/reactor.ts";
import { drain, guard } from "../../event_loop/ticks.ts";
import { Buffer } from "../buffer/buffer.ts";
import { framingFor, type Framing } from "./framing.ts";

const EAGAIN = -11;
/** With this many bytes unsent, the sender is asked to wait. */
const HIGH_WATER_MARK = 128 * 1024;
/** How often a descriptor is sent to a peer that has no room for it. */
const MAX_ATTEMPTS = 4;

export interface Peer {
  /** `fd` came with the message, and is now the peer's to close. */
  onMessage(message: any, fd?: number): void;
  onUnreadable(error: unknown): void;
  onClose(): void;
}

/** What travels beside a message. */
export interface Enclosure {
  /** It is read as late as can be, as its owner may close it meanwhile. */
  readonly fd: number;
  /** Called once the channel has no more need of it. */
  release(): void;
  /** Called before that if the peer has no room for it, and so has dropped the message too. */
  onRefused(): void;
}

/** `atOnce` is for a message that never had to wait. */
export type Done = (error: Error | null, atOnce: boolean) => void;

interface Outgoing {
  data: string | Buffer;
  enclosure?: Enclosure;
  done?: Done;
  attempts?: number;
  next?: Outgoing;
}

export const channelClosed = (): Error => codedError(Error, "ERR_IPC_CHANNEL_CLOSED", "Channel closed");

const scratch = Buffer.allocUnsafeSlow(64 * 1024);

export class Channel {
  /** -1 once it is closed. */
  fd: number;
  readonly #peer: Peer;
  readonly #framing: Framing;
  readonly #watcher: Watcher;
  #referenced = true;
  #ending = false;

  #first: Outgoing | undefined;
  #last: Outgoing | undefined;
  #queued = 0;
  #queuedBytes = 0;
  /** The message that is partly written, and what is left of it. */
  #current: Outgoing | undefined;
  #rest: string | Buffer | undefined;
  #unacknowledged: Outgoing | undefined;
  /** These pass the queue, or two peers that each sent a descriptor would wait for ever. */
  #answers: Outgoing[] = [];
  /** A descriptor whose message is not all here yet. */
  #received: number | undefined;

  constructor(fd: number, serialization: unknown, peer: Peer) {
    this.fd = fd;
    this.#peer = peer;
    this.#framing = framingFor(serialization);
    this.#watcher = new Watcher(
      fd,
      () => this.read(),
      () => this.#flush(),
    );
    this.#watcher.reading = true;
  }

  /** Whether waiting for messages keeps the thread alive. Unsent ones always do. */
  set referenced(referenced: boolean) {
    this.#referenced = referenced;
    this.#watcher.referenced = referenced || this.#unacknowledged !== undefined;
  }

  /** Returns whether the sender may go on. `done` is called synchronously if the message is written at once. */
  send(message: unknown, enclosure?: Enclosure, done?: Done): boolean {
    const outgoing = { data: this.#framing.encode(message), enclosure, done };
    if (this.#last === undefined) this.#first = outgoing;
    else this.#last.next = outgoing;
    this.#last = outgoing;
    this.#queued++;
    this.#queuedBytes += outgoing.data.length;
    if (!this.#watcher.writing && !this.#flush(outgoing)) return false;
    if (this.#unacknowledged !== undefined && this.#queued > 1) return false;
    return this.#queuedBytes + (this.#rest?.length ?? 0) < HIGH_WATER_MARK;
  }

  /** Closes the channel once all has been sent. */
  end(): void {
    this.#ending = true;
    this.#flush();
  }

  #dequeue(): Outgoing | undefined {
    const outgoing = this.#first;
    if (outgoing === undefined) return undefined;
    if ((this.#first = outgoing.next) === undefined) this.#last = undefined;
    outgoing.next = undefined;
    this.#queued--;
    this.#queuedBytes -= outgoing.data.length;
    return outgoing;
  }

  /** Writes what it can, and returns whether nothing failed. */
  #flush(newest?: Outgoing): boolean {
    let failed = false;
    while (this.fd >= 0) {
      this.#current ??= this.#answers.shift() ?? (this.#unacknowledged ? undefined : this.#dequeue());
      const outgoing = this.#current;
      if (outgoing === undefined) break;
      const data = this.#rest ?? outgoing.data;
      const count = op_child_process("send", this.fd, data, this.#rest ? undefined : outgoing.enclosure?.fd);
      if (count === EAGAIN) break;
      if (count >= 0 && count < Buffer.byteLength(data)) {
        this.#rest = (typeof data === "string" ? Buffer.from(data) : data).subarray(count);
        break;
      }
      this.#current = this.#rest = undefined;
      if (count < 0) {
        failed = true;
        outgoing.enclosure?.release();
      } else if (outgoing.enclosure !== undefined) this.#unacknowledged = outgoing;
      outgoing.done?.(count < 0 ? errno.briefSystemError(count, "write") : null, outgoing === newest);
      outgoing.done = undefined;
    }
    if (this.fd < 0) return false;
    this.#watcher.writing = this.#current !== undefined;
    this.referenced = this.#referenced;
    if (this.#ending && this.#current === undefined && this.#unacknowledged === undefined) this.#close();
    return !failed;
  }

  #answer(cmd: string): void {
    this.#answers.push({ data: this.#framing.encode({ cmd }) });
    this.#flush();
  }

  #onAnswer(arrived: boolean): void {
    const outgoing = this.#unacknowledged;
    if (outgoing === undefined) return;
    this.#unacknowledged = undefined;
    if (!arrived && (outgoing.attempts = (outgoing.attempts ?? 1) + 1) <= MAX_ATTEMPTS) {
      this.#answers.push(outgoing);
    } else {
      if (!arrived) outgoing.enclosure!.onRefused();
      outgoing.enclosure!.release();
    }
    this.#flush();
  }

  /** Delivers what has arrived, and returns whether there may be more. Only the loop's callbacks may call it. */
  read(): boolean {
    if (this.fd < 0) return false;
    let count = op_child_process("receive", this.fd, scratch);
    if (typeof count !== "number") {
      if (this.#received !== undefined) op_net("close", this.#received);
      [count, this.#received] = count;
    }
    if (count <= 0) {
      if (count !== EAGAIN) this.#close();
      return false;
    }
    for (const frame of this.#framing.split(scratch.subarray(0, count))) {
      guard(this.#deliver, frame);
      drain();
    }
    return true;
  }

  readonly #deliver = (frame: unknown): void => {
    setAsyncContext(this.#watcher.context);
    let message: any;
    try {
      message = this.#framing.decode(frame);
    } catch (error) {
      return this.#peer.onUnreadable(error);
    }
    const cmd = message?.cmd;
    if (cmd === "NODE_HANDLE_ACK" || cmd === "NODE_HANDLE_NACK") return this.#onAnswer(cmd === "NODE_HANDLE_ACK");
    if (cmd !== "NODE_HANDLE") return this.#peer.onMessage(message);
    const fd = this.#received;
    this.#received = undefined;
    this.#answer(fd === undefined ? "NODE_HANDLE_NACK" : "NODE_HANDLE_ACK");
    if (fd !== undefined) this.#peer.onMessage(message, fd);
  };

  #close(): void {
    this.#watcher.stop();
    // A standard descriptor keeps its number, or the next file to be opened would get it.
    op_net(this.fd > 2 ? "close" : "shutdown", this.fd);
    this.fd = -1;
    const abandon = (outgoing?: Outgoing) => {
      outgoing?.enclosure?.release();
      outgoing?.done?.(channelClosed(), false);
    };
    [this.#unacknowledged, this.#current, ...this.#answers].forEach(abandon);
    while (this.#first !== undefined) abandon(this.#dequeue());
    this.#unacknowledged = this.#current = this.#rest = undefined;
    if (this.#received !== undefined) op_net("close", this.#received);
    this.#received = undefined;
    this.#peer.onClose();
  }
}
