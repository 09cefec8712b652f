// The headers of a request or a response, apart from the interface that a program sees them through.

import type { Pair } from "./idl.ts";

interface Field {
  /** As it was first spelled, which is how it is sent. */
  name: string;
  values: string[];
}

export const isToken = (text: string): boolean => /^[!#$%&'*+\-.^_`|~0-9A-Za-z]+$/.test(text);

/** As in Node, cookies are joined in the way that servers expect. */
const combine = (key: string, { values }: Field): string => values.join(key === "cookie" ? "; " : ", ");

/** A `key` is a name in lower case. Names and values are taken to be valid. */
export class HeaderList {
  immutable = false;
  readonly #fields = new Map<string, Field>();
  #sorted: Pair[] | undefined;

  has(key: string): boolean {
    return this.#fields.has(key);
  }

  get(key: string): string | null {
    const field = this.#fields.get(key);
    return field === undefined ? null : combine(key, field);
  }

  getAll(key: string): readonly string[] {
    return this.#fields.get(key)?.values ?? [];
  }

  append(name: string, value: string): void {
    const key = name.toLowerCase();
    const field = this.#fields.get(key);
    if (field === undefined) this.#fields.set(key, { name, values: [value] });
    else field.values.push(value);
    this.#sorted = undefined;
  }

  set(name: string, value: string): void {
    this.#fields.set(name.toLowerCase(), { name, values: [value] });
    this.#sorted = undefined;
  }

  setDefault(key: string, value: string | undefined): void {
    if (value !== undefined && !this.has(key)) this.set(key, value);
  }

  delete(key: string): void {
    this.#fields.delete(key);
    this.#sorted = undefined;
  }

  /** The copy can be changed, even if this cannot. */
  copy(): HeaderList {
    const copy = new HeaderList();
    for (const [key, { name, values }] of this.#fields) copy.#fields.set(key, { name, values: [...values] });
    return copy;
  }

  /** One pair for each name, in the order and spelling in which they were given. */
  combined(): Pair[] {
    return Array.from(this.#fields, ([key, field]) => [field.name, combine(key, field)]);
  }

  /** What iteration shows. */
  get sorted(): readonly Pair[] {
    const pairs = (key: string): Pair[] =>
      key === "set-cookie" ? this.getAll(key).map((value) => [key, value]) : [[key, this.get(key)!]];
    return (this.#sorted ??= [...this.#fields.keys()].sort().flatMap(pairs));
  }
}
