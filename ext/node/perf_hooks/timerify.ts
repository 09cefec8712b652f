// `timerify`: timing each call of a function.

import { op_now } from "ext:ops";
import { invalidArgType } from "../../base/errors.ts";
import { validateFunction, validateObject } from "../../base/validate.ts";
import { CONSTRUCT, PerformanceEntry } from "../../web/performance/entries.ts";
import { observers } from "../../web/performance/timeline.ts";
import type { RecordableHistogram } from "./histogram.ts";
import defer * as histograms from "./histogram.ts";

type Callable = (this: unknown, ...args: any[]) => any;

class PerformanceNodeEntry extends PerformanceEntry {
  #args: unknown[];

  constructor(name: string, startTime: number, duration: number, args: unknown[]) {
    super(CONSTRUCT, name, "function", startTime, duration);
    this.#args = args;
    Object.assign(this, args);
  }

  get detail(): unknown[] {
    return this.#args;
  }
}

export function timerify(fn: Callable, options: { histogram?: RecordableHistogram } = {}): Callable {
  validateFunction(fn, "fn");
  validateObject(options, "options");
  const { histogram } = options;
  if (histogram !== undefined && !(histogram instanceof histograms.RecordableHistogram)) {
    throw invalidArgType("options.histogram", "RecordableHistogram", histogram);
  }

  function report(start: number, args: unknown[]): void {
    const duration = op_now() - start;
    histogram?.record(Math.ceil(duration * 1e6));
    if (observers.function.size === 0) return;
    const entry = new PerformanceNodeEntry(fn.name, start, duration, args);
    for (const enqueue of observers.function) enqueue(entry);
  }

  function timerified(this: unknown, ...args: unknown[]): unknown {
    const start = op_now();
    const result = new.target ? Reflect.construct(fn, args) : Reflect.apply(fn, this, args);
    if (!new.target && typeof result?.finally === "function") return result.finally(() => report(start, args));
    report(start, args);
    return result;
  }

  return Object.defineProperties(timerified, {
    length: { value: fn.length },
    name: { value: `timerified ${fn.name}` },
  });
}
