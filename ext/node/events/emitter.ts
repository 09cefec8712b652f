// `EventEmitter`. It is a function, and keeps Node's `_events` layout, because packages call it
// without `new`, mix its prototype into their own, and read those fields.

import { codedError } from "../../base/errors.ts";
import { validateFunction, validateNumber } from "../../base/validate.ts";
import defer * as rare from "./emitter_errors.ts";

export type Listener = ((...args: any[]) => unknown) & { listener?: Listener };
type Name = string | symbol;
type Listeners = Listener[] & { warned?: boolean };

export interface Emitter extends NodeJS.EventEmitter {
  _events: Record<Name, Listener | Listeners | undefined>;
  _eventsCount: number;
  _maxListeners: number | undefined;
  [CAPTURE]: boolean;
}

export const CAPTURE = Symbol("kCapture");
export const captureRejectionSymbol = Symbol.for("nodejs.rejection");
export const errorMonitor = Symbol("events.errorMonitor");
export const defaults = { maxListeners: 10 };
const { apply } = Reflect;

function init(this: Emitter, options?: { captureRejections?: boolean }): void {
  if (this._events === undefined || this._events === Object.getPrototypeOf(this)._events) {
    this._events = { __proto__: null } as never;
    this._eventsCount = 0;
  }
  this._maxListeners ||= undefined;
  if (options?.captureRejections) rare.validateCapture(options.captureRejections);
  this[CAPTURE] = Boolean(options?.captureRejections) || methods[CAPTURE];
}

export const EventEmitter = function EventEmitter(this: Emitter, options?: { captureRejections?: boolean }) {
  // Through the property, which instrumentation replaces.
  (EventEmitter as unknown as { init: typeof init }).init.call(this, options);
} as unknown as new (options?: { captureRejections?: boolean }) => Emitter;
Object.assign(EventEmitter, { init });

const unwrap = (listener: Listener): Listener => listener.listener ?? listener;

function add(emitter: Emitter, name: Name, listener: Listener, prepend: boolean): Emitter {
  validateFunction(listener, "listener");
  if (emitter._events === undefined) {
    emitter._events = { __proto__: null } as never;
    emitter._eventsCount = 0;
  } else if (emitter._events.newListener !== undefined) {
    emitter.emit("newListener", name, unwrap(listener));
  }
  const events = emitter._events;
  const existing = events[name];
  if (existing === undefined) {
    events[name] = listener;
    emitter._eventsCount++;
    return emitter;
  }
  const listeners: Listeners = typeof existing === "function" ? (events[name] = [existing]) : existing;
  if (prepend) listeners.unshift(listener);
  else listeners.push(listener);
  const max = emitter._maxListeners ?? defaults.maxListeners;
  if (max > 0 && listeners.length > max && !listeners.warned) {
    listeners.warned = true;
    rare.warnOfLeak(emitter, name, listeners.length, max);
  }
  return emitter;
}

function onlyOnce(emitter: Emitter, name: Name, listener: Listener): Listener {
  validateFunction(listener, "listener");
  let fired = false;
  const wrapper = (...args: unknown[]) => {
    if (fired) return undefined;
    fired = true;
    emitter.removeListener(name, wrapper);
    return apply(listener, emitter, args);
  };
  wrapper.listener = listener;
  return wrapper;
}

function listenersOf(emitter: Emitter, name: Name): Listener[] {
  const listeners = emitter._events?.[name];
  return listeners === undefined ? [] : typeof listeners === "function" ? [listeners] : listeners.slice();
}

function forget(emitter: Emitter, name: Name): void {
  if (--emitter._eventsCount === 0) emitter._events = { __proto__: null } as never;
  else delete emitter._events[name];
}

function call(emitter: Emitter, listener: Listener, name: Name, args: unknown[]): void {
  const result = apply(listener, emitter, args);
  if (result !== undefined && result !== null && emitter[CAPTURE]) rare.captureRejection(emitter, result, name, args);
}

const methods = Object.assign(EventEmitter.prototype as Emitter, {
  _events: undefined,
  _eventsCount: 0,
  _maxListeners: undefined,

  setMaxListeners(this: Emitter, count: number) {
    validateNumber(count, "setMaxListeners", 0);
    this._maxListeners = count;
    return this;
  },

  getMaxListeners(this: Emitter) {
    return this._maxListeners ?? defaults.maxListeners;
  },

  emit(this: Emitter, name: Name, ...args: unknown[]) {
    if (name === "error" && this._events?.[errorMonitor] !== undefined) this.emit(errorMonitor, ...args);
    const listeners = this._events?.[name];
    if (typeof listeners === "function") {
      call(this, listeners, name, args);
    } else if (listeners !== undefined) {
      const snapshot = listeners.slice();
      for (let i = 0; i < snapshot.length; i++) call(this, snapshot[i], name, args);
    } else if (name === "error") {
      if (args[0] instanceof Error) throw args[0];
      throw Object.assign(codedError(Error, "ERR_UNHANDLED_ERROR", rare.describeUnhandled(args[0])), {
        context: args[0],
      });
    }
    return listeners !== undefined;
  },

  addListener(this: Emitter, name: Name, listener: Listener) {
    return add(this, name, listener, false);
  },

  prependListener(this: Emitter, name: Name, listener: Listener) {
    return add(this, name, listener, true);
  },

  once(this: Emitter, name: Name, listener: Listener) {
    this.on(name, onlyOnce(this, name, listener));
    return this;
  },

  prependOnceListener(this: Emitter, name: Name, listener: Listener) {
    this.prependListener(name, onlyOnce(this, name, listener));
    return this;
  },

  removeListener(this: Emitter, name: Name, listener: Listener) {
    validateFunction(listener, "listener");
    const events = this._events;
    const listeners = events?.[name];
    if (listeners === undefined) return this;
    const matches = (candidate: Listener) => candidate === listener || candidate.listener === listener;
    if (typeof listeners === "function") {
      if (!matches(listeners)) return this;
      forget(this, name);
    } else {
      const index = listeners.findLastIndex(matches);
      if (index < 0) return this;
      listeners.splice(index, 1);
      if (listeners.length === 1) events[name] = listeners[0];
    }
    if (events.removeListener !== undefined) this.emit("removeListener", name, unwrap(listener));
    return this;
  },

  removeAllListeners(this: Emitter, ...which: [name?: Name]) {
    if (this._events === undefined) return this;
    const name = which[0]!;
    if (which.length === 0) {
      // The listeners of "removeListener" go last, so that they hear of the others.
      for (const key of Reflect.ownKeys(this._events)) if (key !== "removeListener") this.removeAllListeners(key);
      this.removeAllListeners("removeListener");
    } else if (this._events.removeListener !== undefined) {
      for (const listener of listenersOf(this, name).reverse()) this.removeListener(name, listener);
    } else if (this._events[name] !== undefined) {
      forget(this, name);
    }
    return this;
  },

  listeners(this: Emitter, name: Name) {
    return listenersOf(this, name).map(unwrap);
  },

  rawListeners(this: Emitter, name: Name) {
    return listenersOf(this, name);
  },

  listenerCount(this: Emitter, name: Name, listener?: Listener | null) {
    if (listener) return listenersOf(this, name).filter((raw) => raw === listener || raw.listener === listener).length;
    const listeners = this._events?.[name];
    return listeners === undefined ? 0 : typeof listeners === "function" ? 1 : listeners.length;
  },

  eventNames(this: Emitter) {
    return this._eventsCount > 0 ? Reflect.ownKeys(this._events) : [];
  },
}) as Emitter;

methods.on = methods.addListener;
methods.off = methods.removeListener;
Object.defineProperty(methods, CAPTURE, { value: false, writable: true });
