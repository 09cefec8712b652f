// `Headers`.
//
// Departure from the standard, as in Node: no header is forbidden, since there is no page to protect.

import type { InspectOptions } from "node:util";
import { invalidThis } from "../../base/errors.ts";
import { markPlatformObject } from "../../base/platform_object.ts";
import { defineInterface, INSPECT, inspectAs, isIterableObject } from "../webidl.ts";
import { HeaderList, isToken } from "./header_list.ts";
import { definePairIteration, type Pair, requireArguments, toByteString } from "./idl.ts";

const TYPE = { name: "Headers" };

function toName(value: unknown, method: string): string {
  const name = `${value}`;
  if (isToken(name)) return name;
  throw new TypeError(`Headers.${method}: "${toByteString(name)}" is an invalid header name.`);
}

function toValue(value: unknown, method: string): string {
  const text = toByteString(value);
  let [start, end] = [0, text.length];
  while (start < end && "\t\n\r ".includes(text[start])) start++;
  while (start < end && "\t\n\r ".includes(text[end - 1])) end--;
  const trimmed = text.slice(start, end);
  if (!/[\0\n\r]/.test(trimmed)) return trimmed;
  throw new TypeError(`Headers.${method}: "${trimmed}" is an invalid header value.`);
}

function toPair(item: unknown): unknown[] {
  const pair = isIterableObject(item) ? [...item] : [];
  if (pair.length === 2) return pair;
  throw new TypeError(`Headers constructor: expected name/value pair to be length 2, found ${pair.length}.`);
}

let isHeaders: (value: unknown) => value is Headers;
let listOf: (headers: unknown) => HeaderList;

/** Converts a `HeadersInit`. */
export function toHeaderList(init: any): HeaderList {
  if (isHeaders(init) && init[Symbol.iterator] === entries) return listOf(init).copy();
  const list = new HeaderList();
  const append = (name: unknown, value: unknown) => list.append(toName(name, "append"), toValue(value, "append"));
  if (isIterableObject(init)) {
    for (const [name, value] of Array.from(init, toPair)) append(name, value);
  } else if (Object(init) === init) {
    for (const key of Reflect.ownKeys(init)) {
      if (Reflect.getOwnPropertyDescriptor(init, key)?.enumerable) append(key, init[key]);
    }
  } else if (init !== undefined) {
    const kinds = "sequence<sequence<ByteString>>, record<ByteString, ByteString>";
    throw new TypeError(`Headers constructor: Argument 1 could not be converted to one of: ${kinds}.`);
  }
  return list;
}

function receiver(headers: unknown, method: string, found: number, required = 1): HeaderList {
  const list = listOf(headers);
  requireArguments(`Headers.${method}`, found, required);
  return list;
}

function mutable(list: HeaderList): HeaderList {
  if (list.immutable) throw new TypeError("immutable");
  return list;
}

export class Headers {
  readonly #list: HeaderList;
  declare [Symbol.iterator]: () => IterableIterator<Pair>;

  static {
    isHeaders = (value): value is Headers => typeof value === "object" && value !== null && #list in value;
    listOf = (headers) => {
      if (!isHeaders(headers)) throw invalidThis("Headers");
      return headers.#list;
    };
  }

  /** Given a `HeaderList`, which a program never has, this is a view of it. */
  constructor(init: unknown = undefined) {
    this.#list = init instanceof HeaderList ? init : toHeaderList(init);
    markPlatformObject(this, TYPE);
  }

  append(name: string, value: string): void {
    mutable(receiver(this, "append", arguments.length, 2)).append(toName(name, "append"), toValue(value, "append"));
  }

  delete(name: string): void {
    mutable(receiver(this, "delete", arguments.length)).delete(toName(name, "delete").toLowerCase());
  }

  get(name: string): string | null {
    return receiver(this, "get", arguments.length).get(toName(name, "get").toLowerCase());
  }

  has(name: string): boolean {
    return receiver(this, "has", arguments.length).has(toName(name, "has").toLowerCase());
  }

  set(name: string, value: string): void {
    mutable(receiver(this, "set", arguments.length, 2)).set(toName(name, "set"), toValue(value, "set"));
  }

  getSetCookie(): string[] {
    return [...listOf(this).getAll("set-cookie")];
  }

  [INSPECT](depth: number, options: InspectOptions): unknown {
    return isHeaders(this) ? inspectAs("Headers", Object.fromEntries(this.#list.combined()), depth, options) : this;
  }
}

definePairIteration(Headers, (headers) => listOf(headers).sorted);
defineInterface(Headers);
const entries = Headers.prototype[Symbol.iterator];
