// `node:events`: `EventEmitter`, with the functions that work on both emitters and event targets.

import { invalidArgType } from "../base/errors.ts";
import { defineLazy } from "../base/lazy.ts";
import { validateBoolean, validateNumber } from "../base/validate.ts";
import { getListenerLimit, isEventTarget, listenersOf, setListenerLimit } from "../web/event_target.ts";
import type { EventTarget } from "../web/event_target.ts";
import { CAPTURE, captureRejectionSymbol, defaults, errorMonitor, EventEmitter } from "./events/emitter.ts";
import type { Emitter } from "./events/emitter.ts";
import type { OnOptions, Source } from "./events/waiting.ts";
import defer * as abort from "../web/abort.ts";
import defer * as resource from "./events/async_resource.ts";
import defer * as waiting from "./events/waiting.ts";

/** Whether `source` has this method of an emitter. If not, it must be an event target. */
function hasMethod(source: Emitter | EventTarget, method: keyof Emitter, name = "emitter"): source is Emitter {
  if (typeof (source as Emitter)?.[method] === "function") return true;
  if (isEventTarget(source)) return false;
  throw invalidArgType(name, ["EventEmitter", "EventTarget"], source);
}

Object.assign(EventEmitter, {
  EventEmitter,
  captureRejectionSymbol,
  errorMonitor,
  usingDomains: false,

  addAbortListener(signal: AbortSignal, listener: (event: Event) => void) {
    return abort.addAbortListener(signal, listener);
  },

  once(source: Source, name: string | symbol, options: { signal?: AbortSignal } = {}) {
    return waiting.once(source, name, options);
  },

  on(source: Source, name: string | symbol, options: OnOptions = {}) {
    return waiting.on(source, name, options);
  },

  getEventListeners(source: Emitter | EventTarget, name: string) {
    if (hasMethod(source, "listeners")) return source.listeners(name);
    return listenersOf(source, name).map(({ callback }) => callback);
  },

  listenerCount(source: Emitter | EventTarget, name: string) {
    return hasMethod(source, "listenerCount") ? source.listenerCount(name) : listenersOf(source, name).length;
  },

  getMaxListeners(source: Emitter | EventTarget) {
    return hasMethod(source, "getMaxListeners") ? source.getMaxListeners() : getListenerLimit(source);
  },

  setMaxListeners(limit = defaults.maxListeners, ...sources: (Emitter | EventTarget)[]) {
    validateNumber(limit, "setMaxListeners", 0);
    if (sources.length === 0) defaults.maxListeners = limit;
    for (const source of sources) {
      if (hasMethod(source, "setMaxListeners", "eventTargets")) source.setMaxListeners(limit);
      else setListenerLimit(source, limit);
    }
  },
});

Object.defineProperties(EventEmitter, {
  captureRejections: {
    get: () => EventEmitter.prototype[CAPTURE],
    set(value) {
      validateBoolean(value, "EventEmitter.captureRejections");
      EventEmitter.prototype[CAPTURE] = value;
    },
    enumerable: true,
  },
  defaultMaxListeners: {
    get: () => defaults.maxListeners,
    set(limit) {
      validateNumber(limit, "defaultMaxListeners", 0);
      defaults.maxListeners = limit;
    },
    enumerable: true,
  },
});

defineLazy(EventEmitter, "EventEmitterAsyncResource", () => resource.EventEmitterAsyncResource);

export default EventEmitter;
