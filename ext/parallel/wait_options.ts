// The `signal` and `timeout` that every task and every wait takes.

import { invalidArgType } from "../base/errors.ts";
import { isObject, validateAbortSignal, validateNumber, validateObject } from "../base/validate.ts";
import defer * as abort from "../web/abort.ts";
import defer * as exceptions from "../web/dom_exception.ts";

export interface WaitOptions {
  signal?: AbortSignal;
  timeout?: number;
  transfer?: Iterable<object>;
}

export interface CheckedOptions {
  signal: AbortSignal | undefined;
  timeout: number;
  transfer: readonly object[] | undefined;
}

const DEFAULTS: CheckedOptions = { signal: undefined, timeout: Infinity, transfer: undefined };

/** Also throws the reason of a signal that has been aborted. */
export function checkOptions(options: WaitOptions | undefined): CheckedOptions {
  if (options === undefined) return DEFAULTS;
  validateObject(options, "options");
  const { signal, timeout = Infinity, transfer } = options;
  validateAbortSignal(signal, "options.signal");
  validateNumber(timeout, "options.timeout", 0);
  const checked = {
    signal,
    timeout,
    transfer: transfer === undefined ? undefined : toList(transfer, "options.transfer"),
  };
  if (signal?.aborted) throw signal.reason;
  return checked;
}

export function toList(list: Iterable<object>, name: string): object[] {
  if (!isObject(list) || typeof list[Symbol.iterator] !== "function") throw invalidArgType(name, "Array", list);
  return [...list];
}

export const onAbort = (signal: AbortSignal, listener: () => void): Disposable =>
  abort.addAbortListener(signal, listener);

export const timeoutError = (): Error => new exceptions.DOMException("The operation timed out", "TimeoutError");
export const abortError = (): Error => new exceptions.DOMException("The task was aborted", "AbortError");
