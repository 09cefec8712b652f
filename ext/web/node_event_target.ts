// An `EventTarget` with part of `EventEmitter`'s API. Listeners added that way get values, not events.

import { invalidThis } from "../base/errors.ts";
import { validateNumber, validateString } from "../base/validate.ts";
import {
  dispatchValue,
  EventTarget,
  Flag,
  getListenerLimit,
  isEventTarget,
  listen,
  listenersOf,
  removeAll,
  setListenerLimit,
  typesOf,
  type Callback,
  type ListenerOptions,
} from "./event_target.ts";
import { makeEnumerable } from "./webidl.ts";
import defer * as events from "./event.ts";
import type { Event } from "./event.ts";

/** The key of the method that wraps a value given to `emit` for Web-style listeners. */
export const CREATE_EVENT = Symbol("createEvent");

function checked<T>(target: T): T {
  if (!isEventTarget(target)) throw invalidThis("NodeEventTarget");
  return target;
}

export class NodeEventTarget extends EventTarget {
  setMaxListeners(limit: number): void {
    validateNumber(limit, "setMaxListeners", 0);
    setListenerLimit(checked(this), limit);
  }

  getMaxListeners(): number {
    return getListenerLimit(checked(this));
  }

  eventNames(): string[] {
    return typesOf(checked(this));
  }

  listenerCount(type: string): number {
    return listenersOf(checked(this), String(type)).length;
  }

  on(type: string, callback: Callback): this {
    listen(checked(this), type, callback, Flag.nodeStyle);
    return this;
  }

  addListener(type: string, callback: Callback): this {
    listen(checked(this), type, callback, Flag.nodeStyle);
    return this;
  }

  once(type: string, callback: Callback): this {
    listen(checked(this), type, callback, Flag.nodeStyle | Flag.once);
    return this;
  }

  off(type: string, callback: Callback, options?: ListenerOptions): this {
    checked(this).removeEventListener(type, callback, options);
    return this;
  }

  removeListener(type: string, callback: Callback, options?: ListenerOptions): this {
    checked(this).removeEventListener(type, callback, options);
    return this;
  }

  removeAllListeners(type?: string): this {
    checked(this);
    for (const each of type === undefined ? typesOf(this) : [String(type)]) removeAll(this, each);
    return this;
  }

  emit(type: string, value?: unknown): boolean {
    checked(this);
    validateString(type, "type");
    return dispatchValue(this, type, value, this[CREATE_EVENT], false);
  }

  [CREATE_EVENT](this: void, type: string, detail: unknown): Event {
    return new events.CustomEvent(type, { detail });
  }
}

makeEnumerable(NodeEventTarget.prototype);
