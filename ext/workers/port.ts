// `MessagePort` and `MessageChannel`.

import { op_channel } from "ext:ops";
import { codedError, invalidThis } from "../base/errors.ts";
import { hooks } from "../base/hooks.ts";
import { markPlatformObject } from "../base/platform_object.ts";
import { toTransferList, type PortType } from "../clone/clone.ts";
import { probes } from "../event_loop/probes.ts";
import { defineEventHandler, dispatchValue, LISTENERS_CHANGED, type EventTarget } from "../web/event_target.ts";
import { CREATE_EVENT, NodeEventTarget } from "../web/node_event_target.ts";
import { defineInterface } from "../web/webidl.ts";
import { Endpoint, type Receiver } from "./endpoint.ts";
import defer * as refusals from "../clone/refusals.ts";
import defer * as events from "../web/event.ts";
import defer * as messageEvents from "../web/message_event.ts";
import type { Event } from "../web/event.ts";

const INTERNAL = Symbol("internal");

const notConstructible = () => codedError(TypeError, "ERR_CONSTRUCT_CALL_INVALID", "Constructor cannot be called");
const newRequired = () => codedError(TypeError, "ERR_CONSTRUCT_CALL_REQUIRED", "Cannot call constructor without `new`");

/** A class as programs see it: called without `new`, it throws `error`, which has a code where V8's has none. */
function publish<Class extends { prototype: object }>(Class: Class, error: () => Error): Class {
  const apply = () => {
    throw error();
  };
  return (Class.prototype.constructor = new Proxy(Class as Class & (() => void), { apply }));
}

function createEvent(type: string, value: unknown): Event {
  if (type === "message" || type === "messageerror") return messageEvents.createMessageEvent(type, value);
  return type === "close" ? new events.Event(type) : new events.CustomEvent(type, { detail: value });
}

/** Dispatches what an endpoint receives as events of `target`. */
export class EventReceiver implements Receiver {
  #target: EventTarget;

  constructor(target: EventTarget) {
    this.#target = target;
  }

  message(value: unknown, attachments?: unknown[]): void {
    if (attachments === undefined) dispatchValue(this.#target, "message", value, createEvent);
    else this.#messageWith(value, attachments);
  }

  #messageWith(value: unknown, attachments: unknown[]): void {
    dispatchValue(this.#target, "message", value, (type) =>
      messageEvents.createMessageEvent(type, value, attachments.filter(isMessagePort)),
    );
  }

  error(error: unknown): void {
    dispatchValue(this.#target, "messageerror", error, createEvent);
  }

  closed(): void {
    if (isMessagePort(this.#target)) dispatchValue(this.#target, "close", undefined, createEvent);
  }
}

let findEndpoint: (value: unknown) => Endpoint | undefined;

export const isMessagePort = (value: unknown): value is MessagePort => findEndpoint(value) !== undefined;

/** The endpoint of a port. */
export function endpointOf(port: unknown): Endpoint {
  const endpoint = findEndpoint(port);
  if (endpoint === undefined) throw invalidThis("MessagePort");
  return endpoint;
}

const portType: PortType<MessagePort> = {
  name: "MessagePort",
  canTransfer: (port) => endpointOf(port).isOpen,
  release: (port) => endpointOf(port).release(),
};

class MessagePort extends NodeEventTarget {
  #endpoint: Endpoint;
  declare onmessage: ((event: any) => unknown) | null;
  declare onmessageerror: ((event: any) => unknown) | null;

  constructor(key: typeof INTERNAL, id: number) {
    if (key !== INTERNAL) throw notConstructible();
    super();
    this.#endpoint = new Endpoint(id, new EventReceiver(this));
    markPlatformObject(this, portType);
  }

  postMessage(value: unknown, transfer: unknown = undefined): void {
    if (arguments.length === 0)
      throw codedError(TypeError, "ERR_MISSING_ARGS", "Not enough arguments to MessagePort.postMessage");
    if (transfer === undefined) return this.#endpoint.post(value);
    const list = toTransferList(transfer);
    if (list.includes(this)) throw refusals.dataCloneError("Transfer list contains source port");
    this.#endpoint.post(value, list);
  }

  start(): void {
    this.#endpoint.flowing = true;
  }

  close(callback?: () => void): void {
    if (typeof callback === "function") this.once("close", callback);
    probes.step?.("port.close");
    this.#endpoint.close();
  }

  ref(): void {
    this.#endpoint.hold.referenced = true;
  }

  unref(): void {
    this.#endpoint.hold.referenced = false;
  }

  hasRef(): boolean {
    return this.#endpoint.hold.referenced && this.#endpoint.hold.active;
  }

  static {
    findEndpoint = (value) =>
      typeof value === "object" && value !== null && #endpoint in value ? value.#endpoint : undefined;
  }
}

Object.defineProperties(MessagePort.prototype, {
  [CREATE_EVENT]: { value: createEvent },
  [LISTENERS_CHANGED]: {
    value(this: MessagePort, type: string, count: number) {
      endpointOf(this).followListeners(type, count);
    },
  },
  [Symbol.for("nodejs.util.inspect.custom")]: {
    value(this: MessagePort) {
      const state = findEndpoint(this) && { active: endpointOf(this).isOpen, refed: this.hasRef() };
      return state ? Object.assign(Object.create({ constructor: MessagePort }), state) : this;
    },
  },
});
defineEventHandler(MessagePort.prototype, "message");
defineEventHandler(MessagePort.prototype, "messageerror");
defineInterface(MessagePort);

export const createPort = (id: number): MessagePort => new MessagePort(INTERNAL, id);
hooks.portArrived = createPort;

class MessageChannel {
  readonly port1: MessagePort;
  readonly port2: MessagePort;

  constructor() {
    const ids = op_channel();
    this.port1 = createPort(ids[0]);
    this.port2 = createPort(ids[1]);
  }
}

const PublicPort = publish(MessagePort, notConstructible);
const PublicChannel = publish(MessageChannel, newRequired);
type PublicPort = MessagePort;
export { PublicChannel as MessageChannel, PublicPort as MessagePort };
