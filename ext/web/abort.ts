// `AbortController` and `AbortSignal`.
//
// A timer, or the sources of `AbortSignal.any`, hold a signal weakly unless it has listeners. A signal
// that nobody can observe is therefore collected, however long they last.

import { codedError, illegalConstructor, invalidArgType } from "../base/errors.ts";
import { validateAbortSignal, validateFunction, validateInteger } from "../base/validate.ts";
import { queueMicrotask } from "../event_loop/ticks.ts";
import { setTimeout } from "../event_loop/timers.ts";
import {
  defineEventHandler,
  dispatchValue,
  EventTarget,
  LISTENERS_CHANGED,
  setListenerLimit,
  unproxied,
  UNSTOPPABLE,
} from "./event_target.ts";
import { defineInterface, toSequence } from "./webidl.ts";
import defer * as exceptions from "./dom_exception.ts";
import defer * as events from "./event.ts";

/** How a timer or a source reaches the signal that it aborts. */
class Link {
  readonly signal: WeakRef<AbortSignal>;
  /** The signal, while it has listeners. */
  pinned: AbortSignal | undefined;
  /** Makes the timer or the sources forget the signal. */
  sever = () => {};

  constructor(signal: AbortSignal) {
    this.signal = new WeakRef(signal);
    collected.register(signal, new WeakRef(this));
  }
}

// The registry holds links weakly too, or it would keep a pinned signal alive after its sources are gone.
const collected = new FinalizationRegistry<WeakRef<Link>>((link) => link.deref()?.sever());

const CONSTRUCT = Symbol("construct");
const createEvent = (type: string) => new events.Event(type);
const timeoutReason = () => new exceptions.DOMException("The operation was aborted due to timeout", "TimeoutError");
const defaultReason = () => new exceptions.DOMException("This operation was aborted", "AbortError");

let hasBrand!: (value: object) => boolean;
let signalAbort!: (signal: AbortSignal, reason: unknown) => void;

// These two are apart from the class so that their closures cannot capture the signal.
function abortAfter(link: Link, dependents: Set<Link>, delay: number): void {
  const timer = setTimeout(() => {
    const signal = link.signal.deref();
    if (signal !== undefined) signalAbort(signal, timeoutReason());
    // Through this set, the timer holds each dependent that has listeners, which holds its sources.
    dependents.clear();
  }, delay).unref();
  link.sever = () => timer.close();
}

function abortWith(link: Link, dependentsOfSources: Set<Link>[]): void {
  for (const dependents of dependentsOfSources) dependents.add(link);
  link.sever = () => dependentsOfSources.forEach((dependents) => dependents.delete(link));
}

export class AbortSignal extends EventTarget {
  declare onabort: ((event: any) => unknown) | null;
  #aborted = false;
  #reason: unknown;
  #link: Link | undefined;
  /** For a signal from `any`: the signals that it follows, none of which is itself from `any`. */
  #sources: Set<AbortSignal> | undefined;
  #dependents: Set<Link> | undefined;

  constructor(key: symbol | undefined = undefined) {
    if (key !== CONSTRUCT) throw illegalConstructor();
    super();
    setListenerLimit(this, 0);
  }

  static abort(reason: unknown = defaultReason()): AbortSignal {
    const signal = new AbortSignal(CONSTRUCT);
    signal.#settle(reason);
    return signal;
  }

  static timeout(delay: number): AbortSignal {
    validateInteger(delay, "delay", 0, 2 ** 32 - 1);
    const signal = new AbortSignal(CONSTRUCT);
    abortAfter((signal.#link = new Link(signal)), (signal.#dependents = new Set()), delay);
    return signal;
  }

  static any(iterable: Iterable<AbortSignal>): AbortSignal {
    const signals = toSequence(iterable, "signals").map((item, index) => {
      if (isAbortSignal(item)) return AbortSignal.#behind(item as never);
      throw codedError(TypeError, "ERR_INVALID_ARG_TYPE", `signals[${index}] is not of type AbortSignal.`);
    });
    const signal = new AbortSignal(CONSTRUCT);
    const aborted = signals.find((source) => source.#aborted);
    if (aborted !== undefined) {
      signal.#settle(aborted.#reason);
    } else {
      signal.#sources = new Set(signals.flatMap((source) => [...(source.#sources ?? [source])]));
      const dependents = Array.from(signal.#sources, (source) => (source.#dependents ??= new Set()));
      abortWith((signal.#link = new Link(signal)), dependents);
    }
    return signal;
  }

  get aborted(): boolean {
    return AbortSignal.#behind(this).#aborted;
  }

  get reason(): unknown {
    return AbortSignal.#behind(this).#reason;
  }

  throwIfAborted(): void {
    const signal = AbortSignal.#behind(this);
    if (signal.#aborted) throw signal.#reason;
  }

  override [LISTENERS_CHANGED](type: string, count: number): void {
    if (type === "abort" && this.#link !== undefined) this.#link.pinned = count > 0 ? this : undefined;
  }

  static #behind(signal: AbortSignal): AbortSignal {
    return #aborted in signal ? signal : unproxied(signal);
  }

  #settle(reason: unknown): void {
    this.#aborted = true;
    this.#reason = reason;
    this.#link?.sever();
    this.#link = this.#sources = this.#dependents = undefined;
  }

  static {
    hasBrand = (value) => #aborted in value;
    signalAbort = (signal, reason) => {
      const affected = [signal];
      for (const link of signal.#dependents ?? []) {
        const dependent = link.signal.deref();
        if (dependent !== undefined) affected.push(dependent);
      }
      for (const each of affected) each.#settle(reason);
      for (const each of affected) dispatchValue(each, "abort", undefined, createEvent);
    };
  }
}

export class AbortController {
  #signal = new AbortSignal(CONSTRUCT);
  #used = false;

  get signal(): AbortSignal {
    return this.#signal;
  }

  abort(reason: unknown = undefined): void {
    if (this.#used) return;
    this.#used = true;
    signalAbort(this.#signal, reason === undefined ? defaultReason() : reason);
  }
}

defineEventHandler(AbortSignal.prototype, "abort");
defineInterface(AbortSignal, ["aborted"]);
defineInterface(AbortController, ["signal"]);

export function isAbortSignal(value: unknown): value is globalThis.AbortSignal {
  const target = unproxied(value);
  return typeof target === "object" && target !== null && hasBrand(target);
}

/** Calls `listener` once `signal` is aborted, even if another listener stops the event. */
export function addAbortListener(signal: globalThis.AbortSignal, listener: (event?: any) => void): Disposable {
  if (signal === undefined) throw invalidArgType("signal", "AbortSignal", signal);
  validateAbortSignal(signal, "signal");
  validateFunction(listener, "listener");
  const options = { once: true, [UNSTOPPABLE]: true };
  if (signal.aborted) queueMicrotask(() => listener());
  else signal.addEventListener("abort", listener, options);
  return { [Symbol.dispose]: () => signal.removeEventListener("abort", listener) };
}
