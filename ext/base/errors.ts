// Errors with Node's codes. Programs match on the codes, and often on the wording too.

import { hooks } from "./hooks.ts";
import defer * as errno from "./errno.ts";
import defer * as wording from "./wording.ts";

export type CodedError = Error & { code: string };

/** The code of each error from `codedError`, for the first line of its stack. */
export const errorCodes = new WeakMap<object, string>();

function toString(this: CodedError): string {
  return `${this.name} [${this.code}]: ${this.message}`;
}

export function codedError(
  Class: new (message: string, options?: ErrorOptions) => Error,
  code: string,
  message: string,
  options?: ErrorOptions,
): CodedError {
  const error = new Class(message, options);
  errorCodes.set(error, code);
  Object.defineProperty(error, "toString", { value: toString, writable: true, configurable: true });
  return Object.assign(error, { code });
}

/** `expected` lists `typeof` results, class names, or other descriptions. */
export function invalidArgType(name: string, expected: string | readonly string[], actual: unknown): CodedError {
  return codedError(TypeError, "ERR_INVALID_ARG_TYPE", wording.wrongType(name, [expected].flat(), actual));
}

export function invalidArgValue(
  name: string,
  actual: unknown,
  reason = "is invalid",
  Class: ErrorConstructor = TypeError,
): CodedError {
  return codedError(Class, "ERR_INVALID_ARG_VALUE", wording.wrongValue(name, reason, actual));
}

export function outOfRange(name: string, range: string, actual: unknown): CodedError {
  return codedError(RangeError, "ERR_OUT_OF_RANGE", wording.outOfRange(name, range, actual));
}

export function missingArgs(...names: string[]): CodedError {
  return codedError(TypeError, "ERR_MISSING_ARGS", wording.missing(names));
}

export function invalidThis(type: string): CodedError {
  return codedError(TypeError, "ERR_INVALID_THIS", `Value of "this" must be of type ${type}`);
}

export function illegalConstructor(): CodedError {
  return codedError(TypeError, "ERR_ILLEGAL_CONSTRUCTOR", "Illegal constructor");
}

/** For a part of Node's API that Weft lacks. */
export function notSupported(what: string): CodedError {
  return codedError(Error, "ERR_FEATURE_UNAVAILABLE_ON_PLATFORM", `${what} is not supported by Weft`);
}

/** How Node's own APIs report an aborted signal. */
export class AbortError extends Error {
  code = "ABORT_ERR";
  override name = "AbortError";

  constructor(message = "The operation was aborted", options?: ErrorOptions) {
    super(message, options);
  }
}

export const abortedBy = (signal: AbortSignal): AbortError => new AbortError(undefined, { cause: signal.reason });

const classes = { Error, TypeError, RangeError, SyntaxError };
hooks.codedError = (name: keyof typeof classes, code: string, message: string) =>
  codedError(classes[name], code, message);
hooks.systemError = (number: number, syscall: string, path?: string, dest?: string) =>
  errno.systemError(number, syscall, path, dest);

/** Functions of these names, each of which fails by name when it is called. */
export function lacking(module: string, ...names: string[]): Record<string, () => never> {
  const fail = (name: string) =>
    function () {
      throw notSupported(`${module}.${name}`);
    };
  return Object.fromEntries(names.map((name) => [name, fail(name)]));
}
