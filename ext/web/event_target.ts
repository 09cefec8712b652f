// `EventTarget`, which also serves the Node-style listeners of `NodeEventTarget`.
//
// It departs from the DOM standard as Node does: there is no tree, so listeners run in the order in
// which they were added, and what a listener throws or rejects with is an uncaught exception.

import { op_get_proxy_details, op_private_symbol } from "ext:ops";
import { codedError, invalidArgType, invalidThis, missingArgs } from "../base/errors.ts";
import { validateAbortSignal } from "../base/validate.ts";
import { reportLater } from "../event_loop/ticks.ts";
import { defaults } from "../node/events/emitter.ts";
import { defineHidden, defineInterface, toDictionary } from "./webidl.ts";
import defer * as warnings from "../node/events/emitter_errors.ts";
import defer * as abort from "./abort.ts";
import defer * as events from "./event.ts";
import type { Event } from "./event.ts";

export type Callback = ((event: any) => any) | { handleEvent?(event: any): any };

/** If a target has a method under this key, it is called with the type and its new number of listeners. */
export const LISTENERS_CHANGED = Symbol("listenersChanged");
/** An option of `addEventListener`: the listener runs even after `stopImmediatePropagation`. */
export const UNSTOPPABLE = Symbol("unstoppable");

export interface ListenerOptions {
  capture?: boolean;
  once?: boolean;
  passive?: boolean;
  signal?: AbortSignal;
  [UNSTOPPABLE]?: boolean;
}

export const Flag = { capture: 1, once: 2, passive: 4, nodeStyle: 8, attribute: 16, unstoppable: 32, removed: 64 };

interface Listener {
  key: object;
  callback: Callback;
  flags: number;
  abortSubscription: Disposable | undefined;
}

/** The listeners of one type, in order. */
interface List {
  byKey: Map<object, Listener>;
  /** What dispatches walk. It is made at the first one after a change. */
  snapshot: readonly Listener[] | undefined;
}

// Private symbols rather than private fields, so that an existing object can become a target.
const LISTENERS: unique symbol = op_private_symbol("weft.listeners") as never;
const LIMIT: unique symbol = op_private_symbol("weft.maxListeners") as never;
const WARNED: unique symbol = op_private_symbol("weft.warnedOfLeak") as never;

const NONE: readonly Listener[] = [];
const ATTRIBUTE_KEY = {};
const captureKeys = new WeakMap<Callback, object>();
const { apply } = Reflect;

export class EventTarget {
  declare [LISTENERS]: Map<string, List> | null;
  declare [LIMIT]?: number;
  declare [WARNED]?: boolean;
  [LISTENERS_CHANGED]?(type: string, count: number): void;

  constructor() {
    this[LISTENERS] = null;
  }

  addEventListener(type: string, callback: Callback | null, options: ListenerOptions | boolean = false): void {
    const target = receiver(this);
    if (arguments.length < 2) throw missingArgs("type", "listener");
    if (typeof options === "boolean") return listen(target, type, callback, options ? Flag.capture : 0);
    const { capture, once, passive, signal, [UNSTOPPABLE]: unstoppable } = toDictionary(options, "options");
    validateAbortSignal(signal, "options.signal");
    const flags = (capture ? Flag.capture : 0) | (once ? Flag.once : 0) | (passive ? Flag.passive : 0);
    listen(target, type, callback, flags | (unstoppable ? Flag.unstoppable : 0), signal);
  }

  removeEventListener(type: string, callback: Callback | null, options: ListenerOptions | boolean = false): void {
    const target = receiver(this);
    if (arguments.length < 2) throw missingArgs("type", "listener");
    type = `${type}`;
    const capture = typeof options === "object" ? options?.capture : options;
    if (isCallback(callback)) remove(target, type, keyOf(callback, capture ? Flag.capture : 0));
  }

  dispatchEvent(event: unknown): boolean {
    const target = receiver(this);
    if (arguments.length < 1) throw missingArgs("event");
    if (!events.dispatching.isEvent(event)) throw invalidArgType("event", "Event", event);
    return dispatch(target, event, false);
  }
}

defineInterface(EventTarget);

export function isEventTarget(value: unknown): value is EventTarget {
  return (value as EventTarget | undefined)?.[LISTENERS] !== undefined;
}

/** What is behind any proxies, which hide private state. In Node, one can stand for a target. */
export function unproxied<T>(value: T): T {
  const details = op_get_proxy_details(value);
  return details === null ? value : unproxied(details[0] as T);
}

/** A method called with no receiver acts on the global object. */
function receiver(value: unknown): EventTarget {
  if (isEventTarget(value)) return value;
  const target = unproxied(value ?? globalThis);
  if (!isEventTarget(target)) throw invalidThis("EventTarget");
  return target;
}

/** Gives an existing object the state and the methods of an `EventTarget`. */
export function makeEventTarget<T extends object>(object: T): T & EventTarget {
  const target = object as T & EventTarget;
  target[LISTENERS] = null;
  for (const [name, method] of Object.entries(EventTarget.prototype)) defineHidden(target, name, method);
  return target;
}

export function listenersOf(target: EventTarget, type: string): readonly Listener[] {
  const list = target[LISTENERS]?.get(type);
  return list === undefined ? NONE : (list.snapshot ??= [...list.byKey.values()]);
}

export const typesOf = (target: EventTarget): string[] => [...(target[LISTENERS]?.keys() ?? [])];

export const getListenerLimit = (target: EventTarget): number => target[LIMIT] ?? defaults.maxListeners;

export function setListenerLimit(target: EventTarget, limit: number): void {
  target[LIMIT] = limit;
  target[WARNED] &&= false;
}

function isCallback(value: unknown): value is Callback {
  if (value === undefined || value === null) return false;
  if (typeof value === "function" || typeof value === "object") return true;
  throw invalidArgType("listener", "EventListener", value);
}

/** What tells one listener of a type from another. */
function keyOf(callback: Callback, flags: number): object {
  if (flags & Flag.attribute) return ATTRIBUTE_KEY;
  if (!(flags & Flag.capture)) return callback;
  if (!captureKeys.has(callback)) captureKeys.set(callback, {});
  return captureKeys.get(callback)!;
}

const find = (target: EventTarget, type: string, key: object): Listener | undefined =>
  target[LISTENERS]?.get(type)?.byKey.get(key);

export function listen(target: EventTarget, type: string, callback: unknown, flags: number, signal?: AbortSignal) {
  type = `${type}`;
  if (!isCallback(callback)) return warnings.warnOfMissingListener(target, type, callback);
  const key = keyOf(callback, flags);
  if (signal?.aborted || find(target, type, key) !== undefined) return;
  const abortSubscription = signal && abort.addAbortListener(signal, () => remove(target, type, key));
  const lists = (target[LISTENERS] ??= new Map<string, List>());
  let list = lists.get(type);
  if (list === undefined) lists.set(type, (list = { byKey: new Map(), snapshot: undefined }));
  const { size } = list.byKey.set(key, { key, callback, flags, abortSubscription });
  list.snapshot = undefined;
  const limit = getListenerLimit(target);
  if (limit > 0 && size > limit && !target[WARNED]) {
    target[WARNED] = true;
    warnings.warnOfTargetLeak(target, type, size, limit);
  }
  target[LISTENERS_CHANGED]?.(type, size);
}

function remove(target: EventTarget, type: string, key: object): void {
  const list = target[LISTENERS]?.get(type);
  const listener = list?.byKey.get(key);
  if (list === undefined || listener === undefined) return;
  listener.flags |= Flag.removed;
  list.byKey.delete(key);
  list.snapshot = undefined;
  if (list.byKey.size === 0) target[LISTENERS]!.delete(type);
  listener.abortSubscription?.[Symbol.dispose]();
  target[LISTENERS_CHANGED]?.(type, list.byKey.size);
}

export function removeAll(target: EventTarget, type: string): void {
  for (const { key } of listenersOf(target, type)) remove(target, type, key);
}

/** Defines the attribute `on<type>`. Setting it to anything but a function removes its listener. */
export function defineEventHandler(prototype: object, type: string): void {
  Object.defineProperty(prototype, `on${type}`, {
    get() {
      return find(receiver(this), type, ATTRIBUTE_KEY)?.callback ?? null;
    },
    set(callback) {
      const target = receiver(this);
      const handler = find(target, type, ATTRIBUTE_KEY);
      if (typeof callback !== "function") remove(target, type, ATTRIBUTE_KEY);
      else if (handler === undefined) listen(target, type, callback, Flag.attribute);
      else handler.callback = callback;
    },
    enumerable: true,
    configurable: true,
  });
}

function invoke(target: EventTarget, type: string, listener: Listener, argument: unknown): void {
  if (listener.flags & Flag.once) remove(target, type, listener.key);
  const { callback } = listener;
  try {
    const result =
      typeof callback === "function" ? apply(callback, target, [argument]) : callback.handleEvent?.(argument);
    if (typeof result?.then === "function") result.then(undefined, reportLater);
  } catch (error) {
    reportLater(error);
  }
}

function deliver(target: EventTarget, type: string, listener: Listener, event: Event): void {
  const { flags } = listener;
  if (events.dispatching.enterListener(event, (flags & Flag.passive) !== 0) || flags & Flag.unstoppable) {
    invoke(target, type, listener, event);
  }
}

function dispatch(target: EventTarget, event: Event, trusted: boolean): boolean {
  const { type } = event;
  if (!events.dispatching.begin(event, target, trusted)) {
    throw codedError(Error, "ERR_EVENT_RECURSION", `The event "${type}" is already being dispatched`);
  }
  const listeners = listenersOf(target, type);
  for (let i = 0; i < listeners.length; i++) {
    if (!(listeners[i].flags & Flag.removed)) deliver(target, type, listeners[i], event);
  }
  return events.dispatching.end(event);
}

/** Dispatches an event of the runtime's own. Returns false if a listener canceled it. */
export const dispatchTrusted = (target: EventTarget, event: Event): boolean => dispatch(target, event, true);

/**
 * Calls Node-style listeners with `value`, and the others with an event that is created only if one
 * needs it. Returns whether there was any listener.
 */
export function dispatchValue<T>(
  target: EventTarget,
  type: string,
  value: T,
  createEvent: (type: string, value: T) => Event,
  trusted = true,
): boolean {
  const listeners = listenersOf(target, type);
  let event: Event | undefined;
  for (let i = 0; i < listeners.length; i++) {
    const listener = listeners[i];
    if (listener.flags & Flag.removed) continue;
    if (!(listener.flags & Flag.nodeStyle)) {
      if (event === undefined) events.dispatching.begin((event = createEvent(type, value)), target, trusted);
      deliver(target, type, listener, event);
    } else if (event === undefined || events.dispatching.enterListener(event, false)) {
      invoke(target, type, listener, value);
    }
  }
  if (event !== undefined) events.dispatching.end(event);
  return listeners.length > 0;
}
