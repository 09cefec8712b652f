// `BroadcastChannel`.

import { op_broadcast_join, op_broadcast_leave, op_broadcast_send } from "ext:ops";
import { invalidThis, missingArgs } from "../base/errors.ts";
import { markPlatformObject } from "../base/platform_object.ts";
import { pack } from "../clone/clone.ts";
import { probes } from "../event_loop/probes.ts";
import { defineEventHandler, EventTarget } from "../web/event_target.ts";
import { defineInterface } from "../web/webidl.ts";
import { Endpoint } from "./endpoint.ts";
import { EventReceiver } from "./port.ts";
import defer * as inspection from "../node/util/inspect.ts";
import defer * as exceptions from "../web/dom_exception.ts";

const channelType = { name: "BroadcastChannel" };

let findEndpoint: (value: unknown) => Endpoint | undefined;

export const broadcastEndpointOf = (value: unknown): Endpoint | undefined => findEndpoint(value);

function endpointOf(channel: BroadcastChannel): Endpoint {
  const endpoint = findEndpoint(channel);
  if (endpoint === undefined) throw invalidThis("BroadcastChannel");
  return endpoint;
}

export class BroadcastChannel extends EventTarget {
  #name: string;
  #endpoint: Endpoint;

  constructor(name: string) {
    if (arguments.length === 0) throw missingArgs("name");
    super();
    this.#name = `${name}`;
    probes.step?.("new BroadcastChannel");
    // Quoted, so that names which differ only in lone surrogates still differ in UTF-8.
    this.#endpoint = new Endpoint(op_broadcast_join(JSON.stringify(this.#name)), new EventReceiver(this));
    this.#endpoint.flowing = this.#endpoint.hold.referenced = true;
    markPlatformObject(this, channelType);
  }

  get name(): string {
    endpointOf(this);
    return this.#name;
  }

  postMessage(value: unknown): void {
    const endpoint = endpointOf(this);
    if (arguments.length === 0) throw missingArgs("message");
    if (!endpoint.isOpen) throw new exceptions.DOMException("BroadcastChannel is closed.", "InvalidStateError");
    probes.step?.("BroadcastChannel.postMessage");
    pack(value);
    op_broadcast_send(endpoint.id);
  }

  close(): void {
    const endpoint = endpointOf(this);
    probes.step?.("BroadcastChannel.close");
    op_broadcast_leave(endpoint.id);
    endpoint.flowing = false;
    endpoint.close();
  }

  ref(): this {
    endpointOf(this).hold.referenced = true;
    return this;
  }

  unref(): this {
    endpointOf(this).hold.referenced = false;
    return this;
  }

  [Symbol.for("nodejs.util.inspect.custom")](depth: number, options: { depth?: number | null }): string {
    const active = endpointOf(this).isOpen;
    if (depth < 0) return "BroadcastChannel";
    const inner = { ...options, depth: typeof options.depth === "number" ? options.depth - 1 : null };
    return `BroadcastChannel ${inspection.inspect({ name: this.#name, active }, inner)}`;
  }

  static {
    findEndpoint = (value) =>
      typeof value === "object" && value !== null && #endpoint in value ? value.#endpoint : undefined;
  }
}

defineEventHandler(BroadcastChannel.prototype, "message");
defineEventHandler(BroadcastChannel.prototype, "messageerror");
defineInterface(BroadcastChannel);
