// Turning callbacks into promises and back, and linking old-style classes.

import { codedError, invalidArgType } from "../../base/errors.ts";
import { validateFunction } from "../../base/validate.ts";
import { nextTick } from "../../event_loop/ticks.ts";

const CUSTOM = Symbol.for("nodejs.util.promisify.custom");

/** A promisified function is its own promisified form. */
const asPromisified = (fn: Function) => Object.defineProperty(fn, CUSTOM, { value: fn, configurable: true });

export function promisify(original: unknown): Function {
  validateFunction(original, "original");
  const custom = Reflect.get(original, CUSTOM);
  if (custom) {
    validateFunction(custom, "util.promisify.custom");
    return asPromisified(custom);
  }
  const promisified = function (this: unknown, ...args: unknown[]) {
    return new Promise((resolve, reject) => {
      original.call(this, ...args, (error: unknown, value: unknown) => (error ? reject(error) : resolve(value)));
    });
  };
  Object.setPrototypeOf(asPromisified(promisified), Object.getPrototypeOf(original));
  return Object.defineProperties(promisified, Object.getOwnPropertyDescriptors(original));
}
promisify.custom = CUSTOM;

/** A callback would take a falsy reason for success. */
function truthy(reason: unknown): unknown {
  if (reason) return reason;
  return Object.assign(codedError(Error, "ERR_FALSY_VALUE_REJECTION", "Promise was rejected with falsy value"), {
    reason,
  });
}

export function callbackify(original: unknown): Function {
  validateFunction(original, "original");
  const callbackified = function (this: unknown, ...args: unknown[]) {
    const last = args.pop();
    validateFunction(last, "last argument");
    const callback = last.bind(this);
    original.apply(this, args).then(
      (value: unknown) => nextTick(callback, null, value),
      (reason: unknown) => nextTick(callback, truthy(reason)),
    );
  };
  const descriptors: PropertyDescriptorMap = Object.getOwnPropertyDescriptors(original);
  if (typeof descriptors.length?.value === "number") descriptors.length.value++;
  if (typeof descriptors.name?.value === "string") descriptors.name.value += "Callbackified";
  return Object.defineProperties(callbackified, descriptors);
}

export function inherits(child: Function | null | undefined, parent: Function | null | undefined): void {
  if (child === undefined || child === null) throw invalidArgType("ctor", "Function", child);
  if (parent === undefined || parent === null) throw invalidArgType("superCtor", "Function", parent);
  if (parent.prototype === undefined) throw invalidArgType("superCtor.prototype", "Object", undefined);
  Object.defineProperty(child, "super_", { value: parent, writable: true, configurable: true });
  Object.setPrototypeOf(child.prototype, parent.prototype);
}
