// `PerformanceObserver`. As the standard says, it ignores a type that is not in `supportedEntryTypes`.

import { codedError, illegalConstructor, invalidArgValue, missingArgs } from "../../base/errors.ts";
import { validateArray, validateFunction, validateObject } from "../../base/validate.ts";
import { setImmediate } from "../../event_loop/immediates.ts";
import { defineInterface } from "../webidl.ts";
import { CONSTRUCT, select, type PerformanceEntry } from "./entries.ts";
import { find, observers } from "./timeline.ts";
import defer * as exceptions from "../dom_exception.ts";

type Callback = (list: PerformanceObserverEntryList, observer: PerformanceObserver) => void;

const SUPPORTED = Object.freeze(Object.keys(observers));

export class PerformanceObserverEntryList {
  #entries: PerformanceEntry[];

  constructor(...[key, entries]: [symbol, PerformanceEntry[]]) {
    if (key !== CONSTRUCT) throw illegalConstructor();
    this.#entries = entries;
  }

  getEntries(): PerformanceEntry[] {
    return select(this.#entries);
  }

  getEntriesByType(type: string): PerformanceEntry[] {
    if (arguments.length === 0) throw missingArgs("type");
    return select(this.#entries, undefined, `${type}`);
  }

  getEntriesByName(name: string, type: string | undefined = undefined): PerformanceEntry[] {
    if (arguments.length === 0) throw missingArgs("name");
    return select(this.#entries, `${name}`, type === undefined ? type : `${type}`);
  }
}

export class PerformanceObserver {
  #callback: Callback;
  #pending: PerformanceEntry[] = [];
  /** Which form of `observe` is in use. The two cannot be mixed. */
  #mode: "single" | "multiple" | undefined;

  constructor(callback: Callback) {
    validateFunction(callback, "callback");
    this.#callback = callback;
  }

  static get supportedEntryTypes(): readonly string[] {
    return SUPPORTED;
  }

  #enqueue = (entry: PerformanceEntry): void => {
    if (this.#pending.push(entry) > 1) return;
    setImmediate(() => {
      const entries = this.#pending.splice(0);
      if (entries.length > 0) this.#callback(new PerformanceObserverEntryList(CONSTRUCT, entries), this);
    });
  };

  observe(options: { entryTypes?: string[]; type?: string; buffered?: boolean } = {}): void {
    validateObject(options, "options");
    const { entryTypes, type, buffered } = options;
    if (entryTypes === undefined && type === undefined) {
      throw codedError(
        TypeError,
        "ERR_MISSING_ARGS",
        'The "options.entryTypes" or "options.type" argument must be specified',
      );
    }
    if (entryTypes !== undefined) validateArray(entryTypes, "options.entryTypes");
    if (entryTypes !== undefined && type !== undefined) {
      throw invalidArgValue(
        "options.entryTypes",
        entryTypes,
        "options.entryTypes can not set with options.type together",
      );
    }
    const mode = entryTypes === undefined ? "single" : "multiple";
    if ((this.#mode ??= mode) !== mode) {
      throw new exceptions.DOMException(
        `PerformanceObserver can not change to ${mode} observations`,
        "InvalidModificationError",
      );
    }
    for (const [each, wanting] of Object.entries(observers)) {
      if (entryTypes?.includes(each) ?? each === type) wanting.add(this.#enqueue);
      else if (mode === "multiple") wanting.delete(this.#enqueue);
    }
    if (buffered && mode === "single") find(undefined, type).forEach(this.#enqueue);
  }

  disconnect(): void {
    for (const wanting of Object.values(observers)) wanting.delete(this.#enqueue);
    this.#pending = [];
    this.#mode = undefined;
  }

  takeRecords(): PerformanceEntry[] {
    return this.#pending.splice(0);
  }
}

defineInterface(PerformanceObserverEntryList);
defineInterface(PerformanceObserver);
