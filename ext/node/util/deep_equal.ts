// Deep comparison, in the three senses of `node:assert`.

import { op_get_non_index_property_names } from "ext:ops";
import { platformTypeOf } from "../../base/platform_object.ts";
import { enumerableKeys, isEnumerable, isObject, mapSize, setSize, typedArrayName, unbox } from "./intrinsics.ts";
import types from "./types.ts";

/** `strict-shape` is strict but for prototypes. `partial` asks only that `actual` has all that `expected` has. */
export type Mode = "loose" | "strict" | "strict-shape" | "partial";

type Entry = [key: unknown, value: unknown];

/** The kinds of object with hidden state, and how to compare it. Two objects must be of the same kind. */
const KINDS: [is: (value: any) => boolean, same: (comparison: Comparison, a: any, b: any) => boolean][] = [
  [Array.isArray, (c, a, b) => c.arrays(a, b)],
  [ArrayBuffer.isView, (c, a, b) => c.views(a, b)],
  [(value) => types.isNativeError(value) || value instanceof Error, (c, a, b) => c.errors(a, b)],
  [types.isMap, (c, a, b) => c.sizes(mapSize(a), mapSize(b)) && c.maps(a, b)],
  [types.isSet, (c, a, b) => c.sizes(setSize(a), setSize(b)) && c.sets(a, b)],
  [types.isDate, (_, a, b) => Object.is(Date.prototype.getTime.call(a), Date.prototype.getTime.call(b))],
  [types.isRegExp, (_, a, b) => a.source === b.source && a.flags === b.flags && a.lastIndex === b.lastIndex],
  [types.isAnyArrayBuffer, (c, a, b) => c.elements(new Uint8Array(a), new Uint8Array(b))],
  [types.isBoxedPrimitive, (_, a, b) => Object.is(unbox(a), unbox(b))],
  [(value) => types.isWeakMap(value) || types.isWeakSet(value) || types.isPromise(value), () => false],
  [(value) => value[Symbol.toStringTag] === "URL", (_, a, b) => a.href === b.href],
  [(value) => types.isKeyObject(value) || types.isCryptoKey(value), (c, a, b) => c.values(stateOf(a), stateOf(b))],
];

const kindOf = (object: object) => KINDS.find(([is]) => is(object));
const stateOf = (key: object) => platformTypeOf(key)!.clone!(key);
const tagOf = (object: object) => Object.prototype.toString.call(object);
const bytesOf = (view: ArrayBufferView) => new Uint8Array(view.buffer, view.byteOffset, view.byteLength);

/** Whether `actual` holds all of `expected`, in order, though perhaps with other items between. */
function isSubsequence<T>(actual: ArrayLike<T>, expected: ArrayLike<T>, same: (a: T, b: T) => boolean): boolean {
  let found = 0;
  for (let i = 0; found < expected.length && actual.length - i >= expected.length - found; i++) {
    if (same(actual[i], expected[found])) found++;
  }
  return found === expected.length;
}

class Comparison {
  readonly #mode: Mode;
  /** The objects being compared further up, on each side. */
  readonly #open = [new Set<object>(), new Set<object>()];

  constructor(mode: Mode) {
    this.#mode = mode;
  }

  values(a: unknown, b: unknown): boolean {
    if (Object.is(a, b)) return true;
    if (isObject(a) && isObject(b)) return this.#objects(a, b);
    // oxlint-disable-next-line eqeqeq
    return this.#mode === "loose" && !isObject(a) && !isObject(b) && a == b;
  }

  #objects(a: object, b: object): boolean {
    if (this.#mode === "strict" && Object.getPrototypeOf(a) !== Object.getPrototypeOf(b)) return false;
    const kind = kindOf(a);
    if (kind !== kindOf(b) || tagOf(a) !== tagOf(b)) return false;
    const [left, right] = this.#open;
    if (left.has(a) || right.has(b)) return left.has(a) && right.has(b);
    left.add(a);
    right.add(b);
    const same = (kind === undefined || kind[1](this, a, b)) && this.#properties(a, b);
    left.delete(a);
    right.delete(b);
    return same;
  }

  #keys(object: object): (string | symbol)[] {
    const indexed = Array.isArray(object) || typedArrayName(object) !== undefined;
    const keys = indexed ? op_get_non_index_property_names(object, 2) : enumerableKeys(object);
    return this.#mode === "loose" ? keys.filter((key) => typeof key === "string") : keys;
  }

  #properties(a: any, b: any): boolean {
    const keys = this.#keys(b);
    if (this.#mode !== "partial" && this.#keys(a).length !== keys.length) return false;
    return keys.every((key) => isEnumerable(a, key) && this.values(a[key], b[key]));
  }

  sizes(a: number, b: number): boolean {
    return this.#mode === "partial" ? a >= b : a === b;
  }

  arrays(a: unknown[], b: unknown[]): boolean {
    if (!this.sizes(a.length, b.length)) return false;
    if (this.#mode === "partial") return isSubsequence(items(a), items(b), (x, y) => this.values(x, y));
    for (let i = 0; i < b.length; i++) {
      if (!Object.hasOwn(a, i) || !Object.hasOwn(b, i)) return this.#sparseArrays(a, b, i);
      if (!this.values(a[i], b[i])) return false;
    }
    return true;
  }

  /** Goes by the indices in use, as there may be billions of holes. */
  #sparseArrays(a: unknown[], b: unknown[], from: number): boolean {
    const [left, right] = [indices(a), indices(b)];
    if (left.length !== right.length) return false;
    return right.every((index, i) => index === left[i] && (index < from || this.values(a[index], b[index])));
  }

  views(a: NodeJS.TypedArray, b: NodeJS.TypedArray): boolean {
    const name = typedArrayName(a);
    if (name !== typedArrayName(b)) return false;
    const byValue = name !== undefined && (this.#mode === "partial" || (this.#mode === "loose" && name[0] === "F"));
    return byValue ? this.elements(a, b) : this.elements(bytesOf(a), bytesOf(b));
  }

  elements(a: ArrayLike<unknown>, b: ArrayLike<unknown>): boolean {
    if (this.#mode === "partial") return isSubsequence(a, b, Object.is);
    if (a.length !== b.length) return false;
    for (let i = 0; i < b.length; i++) if (a[i] !== b[i]) return false;
    return true;
  }

  errors(a: any, b: any): boolean {
    const partial = this.#mode === "partial";
    const same = (key: string) => {
      // Enumerable ones are compared with the other properties.
      if (isEnumerable(b, key)) return true;
      if (partial && (b[key] === undefined || (key === "message" && b[key] === ""))) return true;
      return this.values(a[key], b[key]);
    };
    const [caused, expectsCause] = [Object.hasOwn(a, "cause"), Object.hasOwn(b, "cause")];
    return ["message", "name", "cause", "errors"].every(same) && this.sizes(Number(caused), Number(expectsCause));
  }

  sets(a: Set<unknown>, b: Set<unknown>): boolean {
    const entries = (set: Set<unknown>) => new Map(Set.prototype.values.call(set).map((item): Entry => [item, true]));
    return this.maps(entries(a), entries(b));
  }

  /** Pairs every entry of `b` with one of `a`. */
  maps(a: Map<unknown, unknown>, b: Map<unknown, unknown>): boolean {
    const { entries, get, has } = Map.prototype;
    const paired = new Set<unknown>();
    const wanted: Entry[] = [];
    for (const [key, value] of entries.call(b)) {
      const plain = !isObject(key);
      if ((plain || this.#mode !== "partial") && has.call(a, key) && this.values(get.call(a, key), value))
        paired.add(key);
      else if (plain && this.#mode !== "loose") return false;
      else wanted.push([key, value]);
    }
    if (wanted.length === 0) return true;
    const offered = [...entries.call(a)].filter(([key]) => !paired.has(key));
    const fits = (x: Entry, y: Entry) => this.values(x[0], y[0]) && this.values(x[1], y[1]);
    return pairUp(offered, wanted, fits);
  }
}

function indices(array: unknown[]): number[] {
  const names = Object.getOwnPropertyNames(array);
  return names.slice(0, names.indexOf("length")).map(Number);
}

const items = (array: unknown[]): unknown[] => indices(array).map((index) => array[index]);

/**
 * Whether each wanted item can have a fitting offer to itself. Loose and partial equality are not
 * transitive, so an item may have to give up its offer for another: this is bipartite matching.
 */
function pairUp<T>(offered: T[], wanted: T[], fits: (offer: T, want: T) => boolean): boolean {
  const free = new Set(offered);
  const takers = new Map<T, T>();
  const place = (want: T, tried: Set<T>): boolean => {
    let offer = free.values().find((candidate) => fits(candidate, want));
    if (offer !== undefined) free.delete(offer);
    offer ??= takers.keys().find((taken) => {
      return !tried.has(taken) && fits(taken, want) && place(takers.get(taken)!, tried.add(taken));
    });
    if (offer !== undefined) takers.set(offer, want);
    return offer !== undefined;
  };
  return wanted.every((want) => place(want, new Set()));
}

export function deepEqual(actual: unknown, expected: unknown, mode: Mode): boolean {
  return new Comparison(mode).values(actual, expected);
}
