// The parts of WebIDL that the Fetch standard's interfaces share.

import { invalidThis } from "../../base/errors.ts";
import { validateFunction } from "../../base/validate.ts";
import { defineHidden, defineInterface } from "../webidl.ts";

export function requireArguments(where: string, found: number, required: number): void {
  if (found >= required) return;
  const wanted = `${required} argument${required === 1 ? "" : "s"}`;
  throw new TypeError(`${where}: ${wanted} required, but${found > 0 ? " only" : ""} ${found} found.`);
}

export function toByteString(value: unknown): string {
  const text = `${value}`;
  const index = text.search(/[\u0100-\uffff]/);
  if (index < 0) return text;
  const character = `the character at index ${index} has a value of ${text.charCodeAt(index)}`;
  throw new TypeError(`Cannot convert argument to a ByteString because ${character} which is greater than 255.`);
}

export const toUsvString = (value: unknown): string => `${value}`.toWellFormed();

export type Pair<Value = string> = [name: string, value: Value];

/** Gives a class the members of `iterable<name, value>`. Each step looks at the pairs anew, and so sees changes. */
export function definePairIteration<Value>(
  { name, prototype }: { name: string; prototype: object },
  pairsOf: (self: unknown) => readonly Pair<Value>[],
): void {
  class PairIterator {
    readonly #target: unknown;
    readonly #select: (pair: Pair<Value>) => unknown;
    #index = 0;

    constructor(target: unknown, select: (pair: Pair<Value>) => unknown) {
      pairsOf(target);
      this.#target = target;
      this.#select = select;
    }

    next(): IteratorResult<unknown> {
      if (Object(this) !== this || !(#target in this)) throw invalidThis(`${name} Iterator`);
      const pair = pairsOf(this.#target)[this.#index];
      if (pair === undefined) return { value: undefined, done: true };
      this.#index++;
      return { value: this.#select(pair), done: false };
    }
  }
  Object.setPrototypeOf(PairIterator.prototype, Iterator.prototype);
  Reflect.deleteProperty(PairIterator.prototype, "constructor");
  defineInterface({ name: `${name} Iterator`, prototype: PairIterator.prototype });

  const members = {
    keys() {
      return new PairIterator(this, (pair) => pair[0]);
    },
    values() {
      return new PairIterator(this, (pair) => pair[1]);
    },
    entries() {
      return new PairIterator(this, (pair) => [...pair]);
    },
    forEach(callback: unknown, thisArg: unknown = undefined): void {
      validateFunction(callback, "callback");
      for (let i = 0, pair; (pair = pairsOf(this)[i]) !== undefined; i++)
        callback.call(thisArg, pair[1], pair[0], this);
    },
  };
  Object.assign(prototype, members);
  defineHidden(prototype, Symbol.iterator, members.entries);
}
