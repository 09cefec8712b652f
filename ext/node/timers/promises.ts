// `node:timers/promises`.

import { abortedBy, illegalConstructor } from "../../base/errors.ts";
import { validateAbortSignal, validateBoolean, validateNumber, validateObject } from "../../base/validate.ts";
import { Immediate } from "../../event_loop/immediates.ts";
import { Timeout } from "../../event_loop/timers.ts";
import defer * as abort from "../../web/abort.ts";

interface Options {
  signal?: AbortSignal;
  ref?: boolean;
}

/** Throws if the signal is already aborted, too. */
function validate(delay: unknown, options: Options): Options {
  if (delay !== undefined) validateNumber(delay, "delay");
  validateObject(options, "options");
  const { signal, ref = true } = options;
  validateAbortSignal(signal, "options.signal");
  validateBoolean(ref, "options.ref");
  if (signal?.aborted) throw abortedBy(signal);
  return { signal, ref };
}

type Start = (callback: () => void) => Timeout | Immediate;

function wait<T>(start: Start, delay: unknown, value: T, options: Options): Promise<T> {
  return new Promise((resolve, reject) => {
    const { signal, ref } = validate(delay, options);
    const subscription =
      signal &&
      abort.addAbortListener(signal, () => {
        timer[Symbol.dispose]();
        reject(abortedBy(signal));
      });
    const timer = start(() => {
      subscription?.[Symbol.dispose]();
      resolve(value);
    });
    if (!ref) timer.unref();
  });
}

export function setTimeout<T = void>(delay?: number, value?: T, options: Options = {}): Promise<T> {
  return wait((callback) => new Timeout(callback, delay, [], false), delay, value as T, options);
}

export function setImmediate<T = void>(value?: T, options: Options = {}): Promise<T> {
  return wait((callback) => new Immediate(callback, []), undefined, value as T, options);
}

/** Yields once for every tick, also for those that passed while the consumer was busy. */
async function* setInterval<T>(delay?: number, value?: T, options: Options = {}): AsyncGenerator<T | undefined> {
  const { signal, ref } = validate(delay, options);
  let owed = 0;
  let wake: (() => void) | undefined;
  const tick = () => {
    owed++;
    wake?.();
  };
  const timer = new Timeout(tick, delay, [], true);
  if (!ref) timer.unref();
  const subscription =
    signal &&
    abort.addAbortListener(signal, () => {
      timer.close();
      wake?.();
    });
  try {
    for (;;) {
      for (; owed > 0; owed--) yield value;
      if (signal?.aborted) throw abortedBy(signal);
      await new Promise<void>((resolve) => (wake = resolve));
    }
  } finally {
    timer.close();
    subscription?.[Symbol.dispose]();
  }
}

class Scheduler {
  constructor() {
    throw illegalConstructor();
  }

  yield(): Promise<void> {
    return setImmediate();
  }

  wait(delay: number, options?: Options): Promise<void> {
    return setTimeout(delay, undefined, options);
  }
}

export default { setTimeout, setImmediate, setInterval, scheduler: Object.create(Scheduler.prototype) as Scheduler };
