// `URLSearchParams`.

import type { InspectOptions } from "node:util";
import { codedError, invalidThis, missingArgs } from "../../base/errors.ts";
import { markPlatformObject } from "../../base/platform_object.ts";
import { validateFunction } from "../../base/validate.ts";
import defer * as inspection from "../../node/util/inspect.ts";
import { defineHidden, defineInterface, INSPECT, isIterableObject } from "../webidl.ts";
import defer * as percent from "./percent.ts";

type Pair = [name: string, value: string];

interface State {
  pairs: Pair[];
  /** Tells the URL that owns these parameters. */
  changed?: () => void;
}

const TYPE = { name: "URLSearchParams" };
const toText = (value: unknown): string => `${value}`.toWellFormed();
const decode = (text: string): string => (/[%+]/.test(text) ? percent.percentDecode(text.replaceAll("+", " ")) : text);

function encode(text: string): string {
  if (!/[^\w*.-]/.test(text)) return text;
  const escape = (match: string) => (match === "%20" ? "+" : `%${match.charCodeAt(0).toString(16).toUpperCase()}`);
  return encodeURIComponent(text).replace(/%20|[!'()~]/g, escape);
}

function parse(query: string): Pair[] {
  const pairs: Pair[] = [];
  for (const field of (query.startsWith("?") ? query.slice(1) : query).split("&")) {
    const equals = field.indexOf("=");
    if (equals >= 0) pairs.push([decode(field.slice(0, equals)), decode(field.slice(equals + 1))]);
    else if (field !== "") pairs.push([decode(field), ""]);
  }
  return pairs;
}

function toPair(item: unknown): Pair {
  const pair = isIterableObject(item) ? Array.from(item, toText) : [];
  if (pair.length === 2) return pair as Pair;
  throw codedError(TypeError, "ERR_INVALID_TUPLE", "Each query pair must be an iterable [name, value] tuple");
}

function toPairs(init: any): Pair[] {
  if (Object(init) !== init) return init === undefined || init === null ? [] : parse(toText(init));
  if (isIterableObject(init)) return Array.from(init, toPair);
  if ((init[Symbol.iterator] ?? null) !== null) {
    throw codedError(TypeError, "ERR_ARG_NOT_ITERABLE", "Query pairs must be iterable");
  }
  const record = new Map<string, string>();
  for (const key of Reflect.ownKeys(init)) {
    if (Reflect.getOwnPropertyDescriptor(init, key)?.enumerable) record.set(toText(key), toText(init[key]));
  }
  return [...record];
}

let stateOf: (params: unknown) => State;

/** Fills `params` from a URL's query, and has it call `changed` after each change. */
export function linkParams(params: URLSearchParams, search: string, changed: () => void): void {
  Object.assign(stateOf(params), { pairs: parse(search), changed });
}

/** The state behind a method that takes a name, and perhaps a value too. */
function receiver(params: unknown, given: number, ...required: string[]): State {
  const state = stateOf(params);
  if (given < required.length) throw missingArgs(...required);
  return state;
}

function matcher(name: unknown, value?: unknown): (pair: Pair) => boolean {
  const key = toText(name);
  const wanted = value === undefined ? undefined : toText(value);
  return (pair) => pair[0] === key && (wanted === undefined || pair[1] === wanted);
}

export class URLSearchParams {
  readonly #state: State;
  declare [Symbol.iterator]: () => IterableIterator<Pair>;

  static {
    stateOf = (params: any) => {
      if (typeof params === "object" && params !== null && #state in params) return params.#state;
      throw invalidThis("URLSearchParams");
    };
  }

  constructor(init: unknown = undefined) {
    this.#state = { pairs: toPairs(init), changed: undefined };
    markPlatformObject(this, TYPE);
  }

  get size(): number {
    return stateOf(this).pairs.length;
  }

  append(name: string, value: string): void {
    const state = receiver(this, arguments.length, "name", "value");
    const pair: Pair = [toText(name), toText(value)];
    state.pairs.push(pair);
    state.changed?.();
  }

  delete(name: string, value: string | undefined = undefined): void {
    const state = receiver(this, arguments.length, "name");
    const matches = matcher(name, value);
    state.pairs = state.pairs.filter((pair) => !matches(pair));
    state.changed?.();
  }

  get(name: string): string | null {
    return receiver(this, arguments.length, "name").pairs.find(matcher(name))?.[1] ?? null;
  }

  getAll(name: string): string[] {
    const { pairs } = receiver(this, arguments.length, "name");
    return pairs.filter(matcher(name)).map((pair) => pair[1]);
  }

  has(name: string, value: string | undefined = undefined): boolean {
    return receiver(this, arguments.length, "name").pairs.some(matcher(name, value));
  }

  set(name: string, value: string): void {
    const state = receiver(this, arguments.length, "name", "value");
    const pair: Pair = [toText(name), toText(value)];
    const first = state.pairs.findIndex(([key]) => key === pair[0]);
    if (first < 0) state.pairs.push(pair);
    else state.pairs = state.pairs.with(first, pair).filter(([key], index) => index <= first || key !== pair[0]);
    state.changed?.();
  }

  sort(): void {
    const state = stateOf(this);
    state.pairs.sort(([a], [b]) => (a < b ? -1 : a > b ? 1 : 0));
    state.changed?.();
  }

  entries(): IterableIterator<Pair> {
    return new ParamsIterator(stateOf(this), (pair): Pair => [...pair]);
  }

  forEach(callback: (value: string, name: string, params: this) => void, thisArg: unknown = undefined): void {
    const state = stateOf(this);
    validateFunction(callback, "callback");
    for (let i = 0; i < state.pairs.length; i++) callback.call(thisArg, state.pairs[i][1], state.pairs[i][0], this);
  }

  keys(): IterableIterator<string> {
    return new ParamsIterator(stateOf(this), (pair) => pair[0]);
  }

  values(): IterableIterator<string> {
    return new ParamsIterator(stateOf(this), (pair) => pair[1]);
  }

  toString(): string {
    return stateOf(this)
      .pairs.map(([name, value]) => `${encode(name)}=${encode(value)}`)
      .join("&");
  }

  [INSPECT](depth: number, options: InspectOptions): string {
    const { pairs } = stateOf(this);
    if (depth < 0) return "[Object]";
    const items = pairs.map((pair) => pair.map((text) => inspection.inspect(text, options)).join(" => "));
    return items.length === 0 ? `${this.constructor.name} {}` : listing(this.constructor.name, items, options);
  }
}

function listing(name: string, items: string[], options: InspectOptions): string {
  const line = items.join(", ");
  const fits = line.length <= (options.breakLength ?? Infinity) && !line.includes("\n");
  return fits ? `${name} { ${line} }` : `${name} {\n  ${items.join(",\n  ")} }`;
}

class ParamsIterator<T> {
  readonly #state: State;
  readonly #select: (pair: Pair) => T;
  #index = 0;
  declare [Symbol.iterator]: () => this;

  constructor(state: State, select: (pair: Pair) => T) {
    this.#state = state;
    this.#select = select;
  }

  next(): IteratorResult<T> {
    if (Object(this) !== this || !(#state in this)) throw invalidThis("URLSearchParamsIterator");
    const pair = this.#state.pairs[this.#index];
    if (pair === undefined) return { value: undefined, done: true };
    this.#index++;
    return { value: this.#select(pair), done: false };
  }

  [INSPECT](depth: number, options: InspectOptions): string {
    if (depth < 0) return "[Object]";
    const show = (pair: Pair) => inspection.inspect(this.#select(pair), options);
    return listing("URLSearchParams Iterator", this.#state.pairs.slice(this.#index).map(show), options);
  }
}

Object.setPrototypeOf(ParamsIterator.prototype, Iterator.prototype);
Reflect.deleteProperty(ParamsIterator.prototype, "constructor");
defineInterface({ name: "URLSearchParams Iterator", prototype: ParamsIterator.prototype });

defineInterface(URLSearchParams);
defineHidden(URLSearchParams.prototype, Symbol.iterator, URLSearchParams.prototype.entries);
