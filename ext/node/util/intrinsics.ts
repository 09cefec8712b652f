// Reading built-in objects whatever their prototype has become.

import { op_is_big_int_object, op_is_boolean_object, op_is_number_object, op_is_string_object } from "ext:ops";
import { typedArrayKind } from "../../web/encoding/bytes.ts";

function getter<T>(prototype: object, key: PropertyKey): (object: unknown) => T {
  return Function.prototype.call.bind(Object.getOwnPropertyDescriptor(prototype, key)!.get!);
}

const typedArrayPrototype = Object.getPrototypeOf(Uint8Array.prototype);

/** `undefined` for what is not a typed array. */
export const typedArrayName = typedArrayKind;
export const typedArrayLength = getter<number>(typedArrayPrototype, "length");
export const mapSize = getter<number>(Map.prototype, "size");
export const setSize = getter<number>(Set.prototype, "size");

export const isEnumerable = Function.prototype.call.bind(Object.prototype.propertyIsEnumerable) as (
  object: object,
  key: PropertyKey,
) => boolean;

export const isObject = (value: unknown): value is Record<PropertyKey, any> =>
  typeof value === "object" && value !== null;

const { keys: stringKeys } = Object;

export function enumerableKeys(object: object): (string | symbol)[] {
  const keys: (string | symbol)[] = stringKeys(object);
  for (const symbol of Object.getOwnPropertySymbols(object)) if (isEnumerable(object, symbol)) keys.push(symbol);
  return keys;
}

export function wrapperClass(box: object): { name: string; prototype: { valueOf(): unknown } } {
  if (op_is_number_object(box)) return Number;
  if (op_is_string_object(box)) return String;
  if (op_is_boolean_object(box)) return Boolean;
  return op_is_big_int_object(box) ? BigInt : Symbol;
}

export const unbox = (box: object): unknown => wrapperClass(box).prototype.valueOf.call(box);

const ECMASCRIPT_CLASSES = new Set(
  `Object Function Array Number Boolean String Symbol Date Promise RegExp Error AggregateError EvalError RangeError
  ReferenceError SyntaxError TypeError URIError SuppressedError ArrayBuffer SharedArrayBuffer DataView TypedArray
  Uint8Array Int8Array Uint16Array Int16Array Uint32Array Int32Array BigUint64Array BigInt64Array Uint8ClampedArray
  Float16Array Float32Array Float64Array Map Set WeakMap WeakSet WeakRef BigInt Proxy FinalizationRegistry Iterator
  DisposableStack AsyncDisposableStack`.split(/\s+/),
);

/** Whether `object` is the prototype of one of the language's own classes, in any realm. */
export function isBuiltinPrototype(object: object): boolean {
  const constructor = Object.getOwnPropertyDescriptor(object, "constructor")?.value;
  return typeof constructor === "function" && ECMASCRIPT_CLASSES.has(constructor.name);
}
