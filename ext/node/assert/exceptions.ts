// The assertions about what is thrown.

import { op_is_native_error, op_is_promise, op_is_reg_exp } from "ext:ops";
import { codedError, invalidArgType, invalidArgValue } from "../../base/errors.ts";
import { validateFunction } from "../../base/validate.ts";
import { isObject } from "../util/intrinsics.ts";
import { AssertionError, type Failure } from "./error.ts";
import defer * as deep from "../util/deep_equal.ts";
import defer * as inspection from "../util/inspect.ts";
import defer * as messages from "./messages.ts";
import defer * as wording from "../../base/wording.ts";

/** `undefined` if nothing was thrown. */
type Outcome = { thrown: any } | undefined;

const isError = (value: unknown): value is Error => value instanceof Error || op_is_native_error(value);
const isErrorClass = (fn: Function) => Object.prototype.isPrototypeOf.call(Error, fn) || fn === Error;
const isPromiseLike = (value: any) =>
  op_is_promise(value) || (isObject(value) && typeof value.then === "function" && typeof value.catch === "function");
const eventOf = (origin: Failure) => (/reject/i.test(origin.operator!) ? "rejection" : "exception");

export function attempt(fn: unknown): Outcome {
  validateFunction(fn, "fn");
  try {
    fn();
    return undefined;
  } catch (thrown) {
    return { thrown };
  }
}

export async function attemptAsync(work: unknown): Promise<Outcome> {
  const promise = typeof work === "function" ? work() : work;
  if (!isPromiseLike(promise)) {
    if (promise === work) throw invalidArgType("promiseFn", ["Function", "Promise"], work);
    const expected = 'Expected instance of Promise to be returned from the "promiseFn" function';
    throw codedError(TypeError, "ERR_INVALID_RETURN_VALUE", `${expected} but got ${wording.describeType(promise)}.`);
  }
  try {
    await promise;
    return undefined;
  } catch (thrown) {
    return { thrown };
  }
}

/** The compared properties of a thrown object, for the diff. */
class Comparison {
  [key: string]: unknown;
}

function propertyMismatch(thrown: any, expected: any): string | undefined {
  const keys = Object.keys(expected);
  if (isError(expected)) keys.push("name", "message");
  else if (keys.length === 0) throw invalidArgValue("error", expected, "may not be an empty object");
  const fitsPattern = (key: string) =>
    typeof thrown[key] === "string" && op_is_reg_exp(expected[key]) && expected[key].exec(thrown[key]) !== null;
  const fits = (key: string) =>
    fitsPattern(key) || (key in thrown && deep.deepEqual(thrown[key], expected[key], "strict"));
  if (keys.every(fits)) return undefined;
  const [got, wanted] = [new Comparison(), new Comparison()];
  for (const key of keys) {
    if (key in thrown) got[key] = thrown[key];
    wanted[key] = fitsPattern(key) ? thrown[key] : expected[key];
  }
  return messages.messageFor({ actual: got, expected: wanted, operator: "deepStrictEqual" });
}

function functionMismatch(thrown: unknown, expected: Function): string | undefined {
  if (expected.prototype !== undefined && thrown instanceof expected) return undefined;
  if (isErrorClass(expected)) {
    const start = `The error is expected to be an instance of "${expected.name}". Received`;
    if (!isError(thrown)) return `${start} "${inspection.inspect(thrown, { depth: -1 })}"`;
    const name = thrown.constructor?.name || thrown.name;
    const received = name === expected.name ? "an error with identical name but a different prototype." : `"${name}"`;
    return `${start} ${received}${thrown.message ? `\n\nError message:\n\n${thrown.message}` : ""}`;
  }
  const verdict = Reflect.apply(expected, {}, [thrown]);
  if (verdict === true) return undefined;
  const subject = `The ${expected.name ? `"${expected.name}" ` : ""}validation function`;
  const caught = isError(thrown) ? `\n\nCaught error:\n\n${thrown}` : "";
  return `${subject} is expected to return "true". Received ${inspection.inspect(verdict)}${caught}`;
}

/** Why `thrown` is not what was expected, if it is not. */
function mismatch(thrown: unknown, expected: object): string | undefined {
  if (typeof expected === "function") return functionMismatch(thrown, expected);
  if (op_is_reg_exp(expected)) {
    const text = String(thrown);
    if (expected.exec(text) !== null) return undefined;
    return `The input did not match the regular expression ${expected}. Input:\n\n${inspection.inspect(text)}\n`;
  }
  if (isObject(thrown)) return propertyMismatch(thrown, expected);
  return messages.messageFor({ actual: thrown, expected, operator: "deepStrictEqual" });
}

export function expectError(outcome: Outcome, args: unknown[], origin: Failure): void {
  const messageOnly = typeof args[0] === "string";
  const [expected, message]: any[] = messageOnly ? [undefined, args[0]] : args;
  if (messageOnly ? args.length > 1 : expected !== undefined && expected !== null && Object(expected) !== expected) {
    throw invalidArgType("error", ["Object", "Error", "Function", "RegExp"], args[0]);
  }
  if (outcome === undefined) {
    const what = `${eventOf(origin)}${expected?.name ? ` (${expected.name})` : ""}`;
    throw new AssertionError({
      ...origin,
      expected,
      message: `Missing expected ${what}${message ? `: ${message}` : "."}`,
    });
  }
  const { thrown } = outcome;
  if (messageOnly && (isObject(thrown) ? thrown.message : thrown) === message) {
    const what = `The error ${isObject(thrown) ? "message " : ""}"${message}" is identical to the message.`;
    throw codedError(TypeError, "ERR_AMBIGUOUS_ARGUMENT", `The "error/message" argument is ambiguous. ${what}`);
  }
  const reason = expected ? mismatch(thrown, expected) : undefined;
  if (reason === undefined) return;
  if (isError(message)) throw message;
  const error = new AssertionError({ ...origin, actual: thrown, expected, message: message || reason });
  throw Object.assign(error, { generatedMessage: !message });
}

export function expectNoError(outcome: Outcome, args: unknown[], origin: Failure): void {
  if (outcome === undefined) return;
  const { thrown } = outcome;
  const [expected, message] = typeof args[0] === "string" ? [undefined, args[0]] : args;
  if (expected) {
    if (typeof expected !== "function" && !op_is_reg_exp(expected)) {
      throw invalidArgType("expected", ["Function", "RegExp"], expected);
    }
    if (mismatch(thrown, expected) !== undefined) throw thrown;
  }
  const text = `Got unwanted ${eventOf(origin)}${message ? `: ${message}` : "."}\nActual message: "${thrown?.message}"`;
  throw new AssertionError({ ...origin, actual: thrown, expected, message: text });
}

/** The failure of `ifError`. Its stack goes on with the frames of `value` that it does not share. */
export function unwanted(value: any, origin: Failure): Error {
  const hasMessage = typeof value === "object" && typeof value.message === "string";
  const what = hasMessage ? value.message || value.constructor?.name || "" : inspection.inspect(value);
  const message = `ifError got unwanted exception: ${what}`;
  const error = new AssertionError({ ...origin, actual: value, expected: null, message });
  const framesAt = typeof value.stack === "string" ? value.stack.indexOf("\n    at") : -1;
  if (framesAt >= 0) {
    const frames: string[] = value.stack.slice(framesAt + 1).split("\n");
    const lines = String(error.stack).split("\n");
    const shared = lines.findIndex((line) => frames.includes(line));
    error.stack = [...(shared < 0 ? lines : lines.slice(0, shared)), ...frames].join("\n");
  }
  return error;
}
