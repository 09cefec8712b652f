// What the stream classes share at their surface: argument conversion, errors and inspection.

import { codedError, illegalConstructor, invalidArgType, invalidArgValue, invalidThis } from "../../base/errors.ts";
import { validateFunction } from "../../base/validate.ts";
import { defineHidden, defineInterface as defineShape, INSPECT, toDictionary } from "../webidl.ts";
import type { InspectOptions } from "node:util";
import defer * as inspection from "../../node/util/inspect.ts";

const { apply } = Reflect;

/** The first argument of a constructor, when the runtime supplies the object's insides. */
export const INTERNAL = Symbol("internal");

export function requireInternal(key: unknown): void {
  if (key !== INTERNAL) throw illegalConstructor();
}

export function invalidState(message: string): Error {
  return codedError(TypeError, "ERR_INVALID_STATE", `Invalid state: ${message}`);
}

/** `insides`, as found on the receiver of one of the methods of `type`. */
export function own<T>(insides: T | undefined, type: string): T {
  if (insides === undefined) throw invalidThis(type);
  return insides;
}

/** `insides`, as found on an argument that has to be a `type`. */
export function instance<T>(insides: T | undefined, name: string, type: string, argument: unknown): T {
  if (insides === undefined) throw invalidArgType(name, type, argument);
  return insides;
}

/** An underlying source, sink or transformer. Unlike a dictionary, it cannot be null. */
export function underlying(value: unknown, name: string): Record<string, any> {
  if (value === null) throw invalidArgType(name, "object", value);
  return dictionary(value, name);
}

export const dictionary = toDictionary as (value: unknown, name: string) => Record<string, any>;

/** `target[key]`, bound to `target`, if it is there. */
export function method(target: Record<string, any>, name: string, key: string): ((...args: any[]) => any) | undefined {
  const callback = target[key];
  if (callback === undefined) return undefined;
  validateFunction(callback, `${name}.${key}`);
  return (...args) => apply(callback, target, args);
}

/** An `[EnforceRange] unsigned long long`. */
export function byteCount(value: any, name: string): number {
  const count = Math.trunc(+value);
  if (!(count >= 0 && count <= Number.MAX_SAFE_INTEGER)) throw invalidArgValue(name, value);
  return count;
}

/** Gives `Class` the shape of a Web IDL interface. `fields` is what `util.inspect` shows of an instance. */
export function defineInterface<T extends object>(Class: { prototype: T; name: string }, fields: (self: T) => object) {
  defineShape(Class);
  defineHidden(Class.prototype, INSPECT, function (this: T, depth: number, options: InspectOptions): unknown {
    if (!Object.prototype.isPrototypeOf.call(Class.prototype, this)) throw invalidThis(Class.name);
    if (depth < 0) return this;
    const inner = { ...options, depth: typeof options.depth === "number" ? options.depth - 1 : null };
    return `${Class.name} ${inspection.inspect(fields(this), inner)}`;
  });
}
