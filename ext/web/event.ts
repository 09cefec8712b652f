// `Event`, `CustomEvent` and `ErrorEvent`.

import { op_now } from "ext:ops";
import { missingArgs } from "../base/errors.ts";
import { defineConstants, defineInterface, toDictionary } from "./webidl.ts";
import type { EventTarget } from "./event_target.ts";

export interface EventInit {
  bubbles?: boolean;
  cancelable?: boolean;
  composed?: boolean;
}

const BUBBLES = 1;
const CANCELABLE = 2;
const COMPOSED = 4;
const TRUSTED = 8;
const CANCELED = 16;
const DISPATCHING = 32;
const IN_PASSIVE_LISTENER = 64;
const STOPPED = 128;
const STOPPED_IMMEDIATELY = 256;

const PHASES = { NONE: 0, CAPTURING_PHASE: 1, AT_TARGET: 2, BUBBLING_PHASE: 3 };

/** What `EventTarget` does to an event. */
interface Dispatching {
  isEvent(value: unknown): value is Event;
  /** Returns false if the event is already being dispatched. */
  begin(event: Event, target: EventTarget, trusted: boolean): boolean;
  /** Returns false if the listener must be skipped. */
  enterListener(event: Event, passive: boolean): boolean;
  /** Returns false if the event was canceled. */
  end(event: Event): boolean;
}

let access!: Dispatching;

export class Event {
  #type: string;
  #flags = 0;
  #target: EventTarget | null = null;
  #timeStamp = op_now();

  constructor(type: string, init: EventInit | undefined = undefined) {
    if (arguments.length === 0) throw missingArgs("type");
    this.#type = `${type}`;
    if (init === undefined) return;
    const { bubbles, cancelable, composed } = toDictionary(init, "options");
    this.#flags = (bubbles ? BUBBLES : 0) | (cancelable ? CANCELABLE : 0) | (composed ? COMPOSED : 0);
  }

  #has(flag: number): boolean {
    return (this.#flags & flag) !== 0;
  }

  #cancel(): void {
    if (this.#has(CANCELABLE) && !this.#has(IN_PASSIVE_LISTENER)) this.#flags |= CANCELED;
  }

  get type(): string {
    return this.#type;
  }

  get target(): EventTarget | null {
    return this.#target;
  }

  get srcElement(): EventTarget | null {
    return this.#target;
  }

  get currentTarget(): EventTarget | null {
    return this.#has(DISPATCHING) ? this.#target : null;
  }

  get eventPhase(): number {
    return this.#has(DISPATCHING) ? PHASES.AT_TARGET : PHASES.NONE;
  }

  get bubbles(): boolean {
    return this.#has(BUBBLES);
  }

  get cancelable(): boolean {
    return this.#has(CANCELABLE);
  }

  get composed(): boolean {
    return this.#has(COMPOSED);
  }

  get isTrusted(): boolean {
    return this.#has(TRUSTED);
  }

  get timeStamp(): number {
    return this.#timeStamp;
  }

  get defaultPrevented(): boolean {
    return this.#has(CANCELED);
  }

  get returnValue(): boolean {
    return !this.#has(CANCELED);
  }

  set returnValue(value: boolean) {
    if (!value) this.#cancel();
  }

  get cancelBubble(): boolean {
    return this.#has(STOPPED);
  }

  set cancelBubble(value: boolean) {
    this.#flags |= value ? STOPPED : 0;
  }

  composedPath(): EventTarget[] {
    return this.#has(DISPATCHING) ? [this.#target!] : [];
  }

  preventDefault(): void {
    this.#cancel();
  }

  stopPropagation(): void {
    this.#flags |= STOPPED;
  }

  stopImmediatePropagation(): void {
    this.#flags |= STOPPED | STOPPED_IMMEDIATELY;
  }

  initEvent(type: string, bubbles = false, cancelable = false): void {
    if (arguments.length === 0) throw missingArgs("type");
    if (this.#has(DISPATCHING)) return;
    this.#type = `${type}`;
    this.#flags = (this.#flags & COMPOSED) | (bubbles ? BUBBLES : 0) | (cancelable ? CANCELABLE : 0);
    this.#target = null;
  }

  static {
    access = {
      isEvent: (value): value is Event => typeof value === "object" && value !== null && #flags in value,
      begin(event, target, trusted) {
        if (event.#flags & DISPATCHING) return false;
        event.#flags = (event.#flags & ~TRUSTED) | DISPATCHING | (trusted ? TRUSTED : 0);
        event.#target = target;
        return true;
      },
      enterListener(event, passive) {
        event.#flags = (event.#flags & ~IN_PASSIVE_LISTENER) | (passive ? IN_PASSIVE_LISTENER : 0);
        return !(event.#flags & STOPPED_IMMEDIATELY);
      },
      end(event) {
        event.#flags &= ~(DISPATCHING | IN_PASSIVE_LISTENER | STOPPED | STOPPED_IMMEDIATELY);
        return !(event.#flags & CANCELED);
      },
    };
  }
}

export const dispatching = access;

export class CustomEvent extends Event {
  #detail: unknown;

  constructor(type: string, init: (EventInit & { detail?: unknown }) | undefined = undefined) {
    if (arguments.length === 0) throw missingArgs("type");
    super(type, init);
    this.#detail = init?.detail ?? null;
  }

  get detail(): unknown {
    return this.#detail;
  }
}

interface ErrorDetails {
  message: string;
  filename: string;
  lineno: number;
  colno: number;
  error: unknown;
}

export class ErrorEvent extends Event {
  #details: ErrorDetails;

  constructor(type: string, init: (EventInit & Partial<ErrorDetails>) | undefined = undefined) {
    if (arguments.length === 0) throw missingArgs("type");
    super(type, init);
    const { colno = 0, error, filename = "", lineno = 0, message = "" } = init ?? {};
    this.#details = { colno: colno >>> 0, error, filename: `${filename}`, lineno: lineno >>> 0, message: `${message}` };
  }

  get message(): string {
    return this.#details.message;
  }

  get filename(): string {
    return this.#details.filename;
  }

  get lineno(): number {
    return this.#details.lineno;
  }

  get colno(): number {
    return this.#details.colno;
  }

  get error(): unknown {
    return this.#details.error;
  }
}

defineInterface(Event, ["type", "defaultPrevented", "cancelable", "timeStamp"]);
defineConstants(Event, PHASES);
defineInterface(CustomEvent);
defineInterface(ErrorEvent);
