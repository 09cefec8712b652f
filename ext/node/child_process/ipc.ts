// The face of a channel: `send`, `disconnect`, `connected`, `channel` and their events, on a `ChildProcess` in the
// parent and on `process` in the child.

import { codedError, invalidArgType, missingArgs } from "../../base/errors.ts";
import { validateObject } from "../../base/validate.ts";
import { nextTick } from "../../event_loop/ticks.ts";
import { EventEmitter } from "../events/emitter.ts";
import { Channel, channelClosed, type Peer } from "./channel.ts";
import defer * as handles from "./handles.ts";

type Callback = (error: Error | null) => void;

export interface Connected extends NodeJS.EventEmitter {
  connected: boolean;
  channel: Control | null;
  send(message: unknown, handle?: unknown, options?: unknown, callback?: unknown): boolean;
  disconnect(): void;
}

/** `channel`. */
export class Control extends EventEmitter {
  readonly #channel: Channel;
  #isExplicit = false;

  constructor(channel: Channel) {
    super();
    this.#channel = channel;
  }

  get fd(): number | undefined {
    return this.#channel.fd < 0 ? undefined : this.#channel.fd;
  }

  ref(): void {
    this.#isExplicit = this.#channel.referenced = true;
  }

  unref(): void {
    this.#isExplicit = true;
    this.#channel.referenced = false;
  }

  /** What the program has said with `ref` or `unref` comes first. */
  static suggest(control: Control, referenced: boolean): void {
    if (!control.#isExplicit) control.#channel.referenced = referenced;
  }
}

const isInternal = (message: any): boolean => typeof message?.cmd === "string" && /^NODE_./.test(message.cmd);

export class Ipc implements Peer {
  readonly target: Connected;
  readonly channel: Channel;
  /** Messages that came while nobody listened. */
  #unheard: [message: unknown, handle: unknown][] = [];
  readonly #afterDisconnect: (() => void) | undefined;
  #exchange: handles.Exchange | undefined;

  constructor(target: NodeJS.EventEmitter, fd: number, serialization: unknown, afterDisconnect?: () => void) {
    this.#afterDisconnect = afterDisconnect;
    this.channel = new Channel(fd, serialization, this);
    this.target = Object.assign(target, {
      connected: true,
      channel: new Control(this.channel),
      send: (message: unknown, ...rest: unknown[]) => this.#send(message, rest),
      disconnect: () => this.#disconnect(),
    });
    target.on("newListener", (name) => {
      if (name === "message" && this.#unheard.length > 0) nextTick(() => this.#replay());
    });
  }

  get #handles(): handles.Exchange {
    return (this.#exchange ??= new handles.Exchange(this));
  }

  #send(message: unknown, rest: unknown[]): boolean {
    const last = rest.findIndex((argument) => typeof argument === "function");
    const callback = last < 0 ? undefined : (rest.splice(last)[0] as Callback);
    const [handle, options] = rest;
    if (options !== undefined) validateObject(options, "options");
    const fail = (error: Error) => nextTick(callback ?? (() => this.target.emit("error", error)), error);
    if (!this.target.connected) {
      fail(channelClosed());
      return false;
    }
    if (message === undefined) throw missingArgs("message");
    if (!["string", "object", "number", "boolean"].includes(typeof message)) {
      throw invalidArgType("message", ["string", "object", "number", "boolean"], message);
    }
    const done = (error: Error | null, atOnce: boolean) => {
      if (callback !== undefined) nextTick(callback, error);
      else if (error !== null && atOnce) fail(error);
    };
    if (!handle) return this.channel.send(message, undefined, done);
    return this.#handles.send(message, handle, Boolean((options as { keepOpen?: boolean })?.keepOpen), done);
  }

  #disconnect(): void {
    if (!this.target.connected) {
      this.target.emit("error", codedError(Error, "ERR_IPC_DISCONNECTED", "IPC channel is already disconnected"));
      return;
    }
    this.target.connected = false;
    this.channel.end();
  }

  #replay(): void {
    for (const [message, handle] of this.#unheard.splice(0)) nextTick(() => this.#emit(message, handle));
  }

  #emit(message: unknown, handle: unknown): void {
    if (isInternal(message)) this.target.emit("internalMessage", message, handle);
    else if (!this.target.emit("message", message, handle)) this.#unheard.push([message, handle]);
  }

  onMessage(message: any, fd?: number): void {
    if (fd !== undefined) return this.#emit(message.msg, this.#handles.receive(message, fd));
    if (!this.#exchange?.onMessage(message)) this.#emit(message, undefined);
  }

  onUnreadable(error: unknown): void {
    this.target.emit("error", error);
  }

  onClose(): void {
    Object.assign(this.target, { connected: false, channel: null });
    this.#exchange?.onClose();
    nextTick(() => this.target.emit("disconnect"));
    if (this.#afterDisconnect) nextTick(this.#afterDisconnect);
  }
}
