// The error of a failed assertion.

import { op_is_native_error } from "ext:ops";
import { errorCodes, invalidArgType } from "../../base/errors.ts";
import { validateObject } from "../../base/validate.ts";
import defer * as formatting from "../util/format.ts";
import defer * as messages from "./messages.ts";

export type Detail = "simple" | "full";

export interface Failure {
  message?: unknown;
  actual?: unknown;
  expected?: unknown;
  operator?: string;
  /** The stack starts at the caller of this. */
  stackStartFn?: Function;
  diff?: Detail | undefined;
}

const NAME = { __proto__: null, value: "AssertionError", writable: true, configurable: true };

export class AssertionError extends Error {
  declare generatedMessage: boolean;
  declare code: string;
  declare actual: unknown;
  declare expected: unknown;
  declare operator: string | undefined;
  declare diff: Detail;

  constructor(options: Failure) {
    validateObject(options, "options");
    const { message, actual, expected, operator, stackStartFn, diff = "simple" } = options;
    super(messages.messageFor(options));
    Object.defineProperty(this, "name", NAME);
    Object.assign(this, { generatedMessage: !message, code: "ERR_ASSERTION", actual, expected, operator, diff });
    errorCodes.set(this, this.code);
    Error.captureStackTrace(this, stackStartFn ?? new.target);
    // The stack's heading is written when it is first read, and must not follow later changes.
    void this.stack;
  }

  override toString(): string {
    return `${this.name} [${this.code}]: ${this.message}`;
  }

  [Symbol.for("nodejs.util.inspect.custom")](_depth: number, options: object): string {
    return messages.inspectBriefly(this, options);
  }
}

function customMessage([message, ...values]: unknown[], { actual, expected }: Failure): unknown {
  if (message === undefined || message === null) return undefined;
  if (typeof message === "string") return formatting.format(message, ...values);
  if (typeof message !== "function") throw invalidArgType("message", ["string", "function"], message);
  try {
    const text = message(actual, expected);
    return typeof text === "string" ? text : undefined;
  } catch {
    // The assertion's own failure matters more than its message's.
    return undefined;
  }
}

/** What to throw, given the assertion's trailing arguments. `explain` replaces the usual generated message. */
export function failure(facts: Failure, given: unknown[], explain?: () => string | undefined): Error {
  if (given[0] instanceof Error || op_is_native_error(given[0])) return given[0];
  const custom = customMessage(given, facts);
  const error = new AssertionError({ ...facts, message: custom ?? explain?.() });
  error.generatedMessage = custom === undefined;
  return error;
}
