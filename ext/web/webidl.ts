// What WebIDL says of every interface: the shape of its prototype, and how arguments are converted.

import { codedError, invalidArgType } from "../base/errors.ts";
import defer * as inspection from "../node/util/inspect.ts";
import type { InspectOptions } from "node:util";

interface Class {
  name: string;
  prototype: object;
}

export const INSPECT = Symbol.for("nodejs.util.inspect.custom");

export function defineHidden(object: object, key: PropertyKey, value: unknown): void {
  Object.defineProperty(object, key, { value, enumerable: false, writable: true, configurable: true });
}

export function makeEnumerable(object: object): void {
  for (const key of Object.getOwnPropertyNames(object)) {
    if (key !== "constructor") Object.defineProperty(object, key, { enumerable: true });
  }
}

/** Makes a class's members enumerable and tags it. `util.inspect` then shows the attributes in `shown`. */
export function defineInterface({ name, prototype }: Class, shown?: readonly string[]): void {
  makeEnumerable(prototype);
  Object.defineProperty(prototype, Symbol.toStringTag, { value: name, configurable: true });
  if (shown === undefined) return;
  defineHidden(prototype, INSPECT, function (this: Record<string, unknown>, depth: number | null, options: object) {
    if (Object.hasOwn(this, "constructor")) return this;
    return inspectAs(this.constructor.name, Object.fromEntries(shown.map((key) => [key, this[key]])), depth, options);
  });
}

/** The result of a custom inspection that shows `fields` under `name`. */
export function inspectAs(name: string, fields: object, depth: number | null, options: InspectOptions): string {
  if (depth !== null && depth <= 0 && depth !== options.depth) return `[${name}]`;
  if (depth !== null && depth < 0) return name;
  return `${name} ${inspection.inspect(fields, { ...options, depth })}`;
}

export function defineConstants(Interface: Class, constants: Record<string, number>): void {
  for (const [name, value] of Object.entries(constants)) {
    Object.defineProperty(Interface, name, { value, enumerable: true });
    Object.defineProperty(Interface.prototype, name, { value, enumerable: true });
  }
}

const EMPTY = Object.freeze({ __proto__: null });

export function toDictionary<T extends object>(value: T | null | undefined, name: string): Partial<T> {
  if (value === undefined || value === null) return EMPTY as never;
  if (typeof value !== "object" && typeof value !== "function") throw invalidArgType(name, "object", value);
  return value;
}

export function isIterableObject(value: unknown): value is Iterable<unknown> {
  return Object(value) === value && typeof (value as Iterable<unknown>)[Symbol.iterator] === "function";
}

export function toSequence(value: unknown, name: string): unknown[];
export function toSequence<T>(value: unknown, name: string, convert: (item: unknown) => T): T[];
export function toSequence(value: unknown, name: string, convert = (item: unknown) => item): unknown[] {
  const iterate = Object(value) === value ? (value as Iterable<unknown>)[Symbol.iterator] : undefined;
  if (typeof iterate === "function") return Array.from({ [Symbol.iterator]: () => iterate.call(value) }, convert);
  throw codedError(TypeError, "ERR_INVALID_ARG_TYPE", `${name} cannot be converted to sequence.`);
}
