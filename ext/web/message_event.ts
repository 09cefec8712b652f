// `MessageEvent`.

import { missingArgs } from "../base/errors.ts";
import { Event, type EventInit } from "./event.ts";
import { defineInterface, isIterableObject } from "./webidl.ts";
import defer * as inspection from "../node/util/inspect.ts";
import defer * as port from "../workers/port.ts";

interface MessageEventInit extends EventInit {
  data?: unknown;
  origin?: string;
  lastEventId?: string;
  source?: object | null;
  ports?: Iterable<object>;
}

/** What only an event that the program made can have. */
interface Provenance {
  origin: string;
  lastEventId: string;
  source: object | null;
}

function toPort(value: unknown, name: string): object {
  if (port.isMessagePort(value)) return value as object;
  const subject = `eventInitDict.${name} ("${inspection.inspect(value)}")`;
  throw new TypeError(`MessageEvent constructor: Expected ${subject} to be an instance of MessagePort.`);
}

function toPorts(value: unknown): object[] {
  if (isIterableObject(value)) return Array.from(value, (item, index) => toPort(item, `ports[${index}]`));
  throw new TypeError(`MessageEvent constructor: eventInitDict.ports (${inspection.inspect(value)}) is not iterable.`);
}

let create!: (type: string, data: unknown, ports?: readonly object[]) => MessageEvent;

export class MessageEvent extends Event {
  #data: unknown = null;
  #ports: readonly object[] | undefined;
  #provenance: Provenance | undefined;

  constructor(type: string, init: MessageEventInit | undefined = undefined) {
    if (arguments.length === 0) throw missingArgs("type");
    super(type, init);
    if (init !== undefined && init !== null) this.#initialize(init);
  }

  #initialize({ data = null, lastEventId = "", origin = "", ports, source = null }: MessageEventInit): void {
    this.#ports = ports === undefined ? undefined : toPorts(ports);
    this.#provenance = {
      lastEventId: `${lastEventId}`,
      origin: `${origin}`.toWellFormed(),
      source: source === null ? null : toPort(source, "source"),
    };
    this.#data = data;
  }

  get data(): unknown {
    return this.#data;
  }

  get origin(): string {
    return this.#provenance?.origin ?? "";
  }

  get lastEventId(): string {
    return this.#provenance?.lastEventId ?? "";
  }

  get source(): object | null {
    return this.#provenance?.source ?? null;
  }

  get ports(): readonly object[] {
    return Object.freeze((this.#ports ??= []));
  }

  initMessageEvent(type: string, ...rest: [boolean?, boolean?, unknown?, string?, string?, object?, object[]?]): void {
    if (arguments.length === 0) throw missingArgs("type");
    if (this.currentTarget !== null) return;
    const [bubbles, cancelable, data, origin, lastEventId, source, ports] = rest;
    this.#initialize({ data, origin, lastEventId, source, ports });
    super.initEvent(type, bubbles, cancelable);
  }

  static {
    create = (type, data, ports) => {
      const event = new MessageEvent(type);
      event.#data = data;
      event.#ports = ports;
      return event;
    };
  }
}

defineInterface(MessageEvent);

/** The event for a message that arrived. It checks nothing, and takes `ports` as its own. */
export const createMessageEvent = create;
