// The errors of cloning and transfer.

import { op_is_array_buffer, op_is_proxy } from "ext:ops";
import { isObject } from "../base/validate.ts";
import { codedError, missingArgs } from "../base/errors.ts";
import { platformTypeOf } from "../base/platform_object.ts";
import { isMarkedAsUntransferable } from "./marks.ts";
import defer * as types from "../node/util/types.ts";
import defer * as exceptions from "../web/dom_exception.ts";

const IDENTIFIER = /^[\p{ID_Start}$_][\p{ID_Continue}$]*$/u;

/** The values that cloning `object` would go on to, each with its step of the path. Runs no getter. */
function* members(object: object): Generator<[step: string, value: unknown]> {
  const { isMap, isSet, isNativeError } = types.default;
  let index = 0;
  if (isMap(object)) {
    for (const [key, value] of Map.prototype.entries.call(object)) {
      yield [`.keys()[${index}]`, key];
      yield [typeof key === "string" ? `.get(${JSON.stringify(key)})` : `.values()[${index}]`, value];
      index++;
    }
  } else if (isSet(object)) {
    for (const value of Set.prototype.values.call(object)) yield [`.values()[${index++}]`, value];
  } else if (!ArrayBuffer.isView(object)) {
    for (const key of isNativeError(object) ? ["cause"] : Object.keys(object)) {
      const step = IDENTIFIER.test(key) ? `.${key}` : `[${/^\d+$/.test(key) ? key : JSON.stringify(key)}]`;
      yield [step, Object.getOwnPropertyDescriptor(object, key)?.value];
    }
  }
}

/** The path from `root` to the first value, in the order of cloning, that `isCulprit` picks. */
function findPath(root: unknown, isCulprit: (value: unknown) => boolean): string | undefined {
  const seen = new Set<unknown>();
  const stack: { path: string; rest: Iterator<[string, unknown]> }[] = [
    { path: "", rest: [["", root] as [string, unknown]].values() },
  ];
  while (stack.length > 0) {
    const { path, rest } = stack.at(-1)!;
    const next = rest.next();
    if (next.done) {
      stack.pop();
      continue;
    }
    const [step, value] = next.value;
    if (isCulprit(value)) return path + step;
    if (!isObject(value) || seen.has(value) || op_is_proxy(value) || platformTypeOf(value)) continue;
    seen.add(value);
    stack.push({ path: path + step, rest: members(value) });
  }
  return undefined;
}

function isUncloneable(value: unknown): boolean {
  if (typeof value === "function" || typeof value === "symbol") return true;
  if (!isObject(value)) return false;
  const is = types.default;
  const checks = [is.isProxy, is.isPromise, is.isWeakMap, is.isWeakSet, is.isSymbolObject, is.isGeneratorObject];
  if ([...checks, is.isMapIterator, is.isSetIterator, is.isModuleNamespaceObject].some((check) => check(value)))
    return true;
  const buffer = ArrayBuffer.isView(value) ? value.buffer : value;
  if (op_is_array_buffer(buffer)) return buffer.detached;
  const { Instance, Table } = (globalThis as any).WebAssembly;
  return [WeakRef, FinalizationRegistry, Instance, Table].some((type) => value instanceof type);
}

export function dataCloneError(why: string, path?: string): Error {
  return new exceptions.DOMException(path ? `${why} It is at value${path}.` : why, "DataCloneError");
}

export function refuseClone(why: string, root?: unknown): never {
  throw dataCloneError(why, findPath(root, isUncloneable));
}

export function refusePlatformObject(object: object, root: unknown): never {
  const why = platformTypeOf(object)?.canTransfer
    ? "Object that needs transfer was found in message but not listed in transferList"
    : "Cannot clone object of unsupported type.";
  throw dataCloneError(
    why,
    findPath(root, (value) => value === object),
  );
}

export function refuseTransfer(item: unknown): never {
  if (isMarkedAsUntransferable(item)) throw dataCloneError("Cannot transfer object of unsupported type.");
  const type = isObject(item) ? platformTypeOf(item) : undefined;
  if (type?.name === "MessagePort") throw dataCloneError("MessagePort in transfer list is already detached");
  throw dataCloneError(
    type?.transfer ? `Cannot transfer a ${type.name} that is in use.` : "Found invalid object in transferList.",
  );
}

export function refuseDuplicate(list: readonly object[]): never {
  const seen = new Set<object>();
  const duplicate = list.find((item) => seen.has(item) || !seen.add(item))!;
  throw dataCloneError(`Transfer list contains duplicate ${platformTypeOf(duplicate)?.name ?? "ArrayBuffer"}`);
}

/** The items of an iterable, or `undefined` if `value` does not follow the protocol. */
export function tryToList(value: unknown): object[] | undefined {
  const iterate = isObject(value) ? (value as Iterable<object>)[Symbol.iterator] : undefined;
  const iterator: unknown = typeof iterate === "function" ? iterate.call(value) : undefined;
  const next = isObject(iterator) ? (iterator as Iterator<object>).next : undefined;
  if (typeof next !== "function") return undefined;
  for (const items = []; ;) {
    const result = next.call(iterator);
    if (!isObject(result)) return undefined;
    if (result.done) return items;
    items.push(result.value);
  }
}

export function refuseList(name: string): never {
  throw codedError(TypeError, "ERR_INVALID_ARG_TYPE", `Optional ${name} argument must be an iterable`);
}

export function refuseNoValue(): never {
  throw missingArgs("value");
}

export function refuseOptions(member?: string): never {
  const cause = member
    ? `${member} in Options cannot be converted to sequence.`
    : "Options cannot be converted to a dictionary";
  throw codedError(TypeError, "ERR_INVALID_ARG_TYPE", `Failed to execute 'structuredClone': ${cause}`);
}
