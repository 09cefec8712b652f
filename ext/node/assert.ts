// node:assert. Messages, diffs and the deep comparison load when they are first needed.

import { codedError, invalidArgType, missingArgs } from "../base/errors.ts";
import { validateOneOf } from "../base/validate.ts";
import { AssertionError, failure, type Detail, type Failure } from "./assert/error.ts";
import { op_is_reg_exp } from "ext:ops";
import defer * as deep from "./util/deep_equal.ts";
import defer * as exceptions from "./assert/exceptions.ts";
import defer * as inspection from "./util/inspect.ts";
import defer * as source from "./assert/source.ts";

interface Settings {
  diff?: Detail;
  strict?: boolean;
  skipPrototype?: boolean;
}

/** Of each instance of `Assert`. A method called on anything else has the defaults. */
const settings = new WeakMap<object, Settings>();
const settingsOf = (self: unknown): Settings => settings.get(self as object) ?? {};

const named = <F extends Function>(name: string, fn: F): F => Object.defineProperty(fn, "name", { value: name });

function comparison(name: string, holds: (actual: any, expected: any, self: unknown) => boolean, operator = name) {
  return named(name, function check(this: unknown, actual: unknown, expected: unknown, ...message: unknown[]): void {
    if (arguments.length < 2) throw missingArgs("actual", "expected");
    if (holds(actual, expected, this)) return;
    throw failure({ actual, expected, operator, stackStartFn: check, diff: settingsOf(this).diff }, message);
  });
}

// oxlint-disable-next-line eqeqeq
const looselyEqual = (a: unknown, b: unknown) => a == b || Object.is(a, b);
const deeplyEqual = (a: unknown, b: unknown, self: unknown) =>
  deep.deepEqual(a, b, settingsOf(self).skipPrototype ? "strict-shape" : "strict");

function truthiness(name: string) {
  return named(name, function check(this: unknown, ...args: unknown[]): void {
    if (args[0]) return;
    const explain = () => (args.length === 0 ? "No value argument passed to `assert.ok()`" : source.falsyCall(check));
    const facts = { actual: args[0], expected: true, operator: "==", stackStartFn: check };
    throw failure({ ...facts, diff: settingsOf(this).diff }, args.slice(1), explain);
  });
}

function matching(operator: string, wanted: boolean, complaint: string) {
  return named(operator, function check(this: unknown, text: unknown, regexp: unknown, ...message: unknown[]): void {
    if (!op_is_reg_exp(regexp)) throw invalidArgType("regexp", "RegExp", regexp);
    if (typeof text === "string" && (regexp.exec(text) !== null) === wanted) return;
    const explain = () =>
      typeof text === "string"
        ? `${complaint} the regular expression ${inspection.inspect(regexp)}. Input:\n\n${inspection.inspect(text)}\n`
        : `The "string" argument must be of type string. Received type ${typeof text} (${inspection.inspect(text)})`;
    const facts = { actual: text, expected: regexp, operator, stackStartFn: check };
    throw failure({ ...facts, diff: settingsOf(this).diff }, message, explain);
  });
}

const origin = (stackStartFn: Function, self: unknown): Failure => ({
  operator: stackStartFn.name,
  stackStartFn,
  diff: settingsOf(self).diff,
});

const methods = {
  ok: truthiness("ok"),
  fail(message?: unknown): never {
    const given = message === undefined ? [] : [message instanceof Error ? message : String(message)];
    throw failure(origin(methods.fail, this), given, () => "Failed");
  },
  equal: comparison("equal", looselyEqual, "=="),
  notEqual: comparison("notEqual", (a, b) => !looselyEqual(a, b), "!="),
  deepEqual: comparison("deepEqual", (a, b) => deep.deepEqual(a, b, "loose")),
  notDeepEqual: comparison("notDeepEqual", (a, b) => !deep.deepEqual(a, b, "loose")),
  deepStrictEqual: comparison("deepStrictEqual", deeplyEqual),
  notDeepStrictEqual: comparison("notDeepStrictEqual", (a, b, self) => !deeplyEqual(a, b, self)),
  strictEqual: comparison("strictEqual", Object.is),
  notStrictEqual: comparison("notStrictEqual", (a, b) => !Object.is(a, b)),
  partialDeepStrictEqual: comparison("partialDeepStrictEqual", (a, b) => deep.deepEqual(a, b, "partial")),
  match: matching("match", true, "The input did not match"),
  doesNotMatch: matching("doesNotMatch", false, "The input was expected to not match"),
  throws(fn: unknown, ...expectation: unknown[]): void {
    exceptions.expectError(exceptions.attempt(fn), expectation, origin(methods.throws, this));
  },
  async rejects(work: unknown, ...expectation: unknown[]): Promise<void> {
    exceptions.expectError(await exceptions.attemptAsync(work), expectation, origin(methods.rejects, this));
  },
  doesNotThrow(fn: unknown, ...expectation: unknown[]): void {
    exceptions.expectNoError(exceptions.attempt(fn), expectation, origin(methods.doesNotThrow, this));
  },
  async doesNotReject(work: unknown, ...expectation: unknown[]): Promise<void> {
    exceptions.expectNoError(await exceptions.attemptAsync(work), expectation, origin(methods.doesNotReject, this));
  },
  ifError(value: unknown): void {
    if (value !== null && value !== undefined) throw exceptions.unwanted(value, origin(methods.ifError, this));
  },
};

const strictMethods = {
  equal: methods.strictEqual,
  notEqual: methods.notStrictEqual,
  deepEqual: methods.deepStrictEqual,
  notDeepEqual: methods.notDeepStrictEqual,
};

function Assert(this: object, options?: Settings): void {
  if (!new.target) {
    throw codedError(
      TypeError,
      "ERR_CONSTRUCT_CALL_REQUIRED",
      "Class constructor Assert cannot be invoked without `new`",
    );
  }
  const chosen = { strict: true, ...options };
  if (chosen.diff !== undefined) validateOneOf(chosen.diff, "options.diff", ["simple", "full"]);
  settings.set(this, chosen);
  Object.assign(this, { AssertionError }, chosen.strict && strictMethods);
}
Object.assign(Assert.prototype, methods);

const assert = truthiness("assert");
const strict = truthiness("strict");
const members = { AssertionError, ...methods, ok: assert, strict, Assert };
Object.assign(strict, members, strictMethods);

export default Object.assign(assert, members);
