// `URL` and `URLSearchParams`.

import { op_url_parse, op_url_set } from "ext:ops";
import type { InspectOptions } from "node:util";
import { missingArgs } from "../base/errors.ts";
import { markPlatformObject } from "../base/platform_object.ts";
import defer * as blobs from "./blob.ts";
import { linkParams, URLSearchParams } from "./url/search_params.ts";
import { defineInterface, INSPECT, inspectAs } from "./webidl.ts";

export { URLSearchParams };

/** Takes a serialized URL apart. A path that begins with `//` and has no host is serialized after `/.`. */
const PARTS =
  /^([^:]+:)(?:\/\/(?:([^:@/?#]*)(?::([^@/?#]*))?@)?(\[[^\]]*\]|[^:/?#]*):?(\d*)|\/\.(?=\/\/))?([^?#]*)([^#]*)(.*)/;
const TUPLE_ORIGIN = /^(?:https?|wss?|ftp):/;
const TYPE = { name: "URL" };
const SHOWN = "href origin protocol username password host hostname port pathname search searchParams hash".split(" ");

export function invalidUrl(input: string, base?: string): Error {
  const details = base === undefined ? { input } : { input, base };
  return Object.assign(new TypeError("Invalid URL"), { code: "ERR_INVALID_URL" }, details);
}

/** Node takes any URL implementation's objects for URLs, but not those of its own legacy API. */
export function isURL(value: any): value is URL {
  return Boolean(value?.href && value.protocol && value.auth === undefined && value.path === undefined);
}

const optionalText = (value: unknown): string | undefined => (value === undefined ? undefined : `${value}`);
/** In place of a base, tells the constructor that its input is a serialized URL already. */
const SERIALIZED = Symbol();

export class URL {
  #href: string;
  #parts: RegExpExecArray | undefined;
  #params: URLSearchParams | undefined;
  /** Whether `#params` has changed since `#href` was made. Serializing at each change would take quadratic time. */
  #stale = false;

  constructor(url: unknown, base: unknown = undefined) {
    if (arguments.length === 0) throw missingArgs("url");
    this.#href = base === SERIALIZED ? (url as string) : URL.#parse(`${url}`, optionalText(base));
    markPlatformObject(this, TYPE);
  }

  static #parse(input: string, base?: string): string {
    const href = op_url_parse(input, base);
    if (href === null) throw invalidUrl(input, base);
    return href;
  }

  static parse(url: unknown, base: unknown = undefined): URL | null {
    if (arguments.length === 0) throw missingArgs("url");
    const href = op_url_parse(`${url}`, optionalText(base));
    return href === null ? null : new URL(href, SERIALIZED);
  }

  static canParse(url: unknown, base: unknown = undefined): boolean {
    if (arguments.length === 0) throw missingArgs("url");
    return op_url_parse(`${url}`, optionalText(base)) !== null;
  }

  static createObjectURL(blob: unknown): string {
    return blobs.createObjectURL(blob);
  }

  static revokeObjectURL(url: unknown): void {
    if (arguments.length === 0) throw missingArgs("url");
    blobs.revokeObjectURL(`${url}`);
  }

  #current(): string {
    if (this.#stale) {
      this.#stale = false;
      this.#set("search", this.#params!.toString());
    }
    return this.#href;
  }

  #part(index: number): string {
    const href = this.#current();
    return (this.#parts ??= PARTS.exec(href)!)[index] ?? "";
  }

  #set(part: string, value: unknown): void {
    const text = `${value}`;
    this.#href = op_url_set(this.#current(), part, text) ?? this.#href;
    this.#parts = undefined;
  }

  #link(params: URLSearchParams): URLSearchParams {
    linkParams(params, this.search, () => (this.#stale = true));
    return params;
  }

  toString(): string {
    return this.#current();
  }

  [INSPECT](depth: number, options: InspectOptions): unknown {
    if (depth < 0 || !(#href in this)) return this;
    const fields = Object.fromEntries(SHOWN.map((key) => [key, this[key as keyof URL]]));
    return inspectAs(this.constructor.name, fields, options.depth ?? null, options);
  }

  get href(): string {
    return this.#current();
  }

  set href(value: string) {
    const params = this.#params;
    this.#href = URL.#parse(`${value}`);
    this.#parts = undefined;
    this.#stale = false;
    if (params) this.#link(params);
  }

  get origin(): string {
    if (TUPLE_ORIGIN.test(this.#href)) return `${this.protocol}//${this.host}`;
    const inner = this.protocol === "blob:" ? URL.parse(this.pathname) : null;
    return inner?.protocol === "http:" || inner?.protocol === "https:" ? inner.origin : "null";
  }

  get protocol(): string {
    return this.#part(1);
  }

  set protocol(value: string) {
    this.#set("protocol", value);
  }

  get username(): string {
    return this.#part(2);
  }

  set username(value: string) {
    this.#set("username", value);
  }

  get password(): string {
    return this.#part(3);
  }

  set password(value: string) {
    this.#set("password", value);
  }

  get host(): string {
    const port = this.#part(5);
    return port === "" ? this.#part(4) : `${this.#part(4)}:${port}`;
  }

  set host(value: string) {
    this.#set("host", value);
  }

  get hostname(): string {
    return this.#part(4);
  }

  set hostname(value: string) {
    this.#set("hostname", value);
  }

  get port(): string {
    return this.#part(5);
  }

  set port(value: string) {
    this.#set("port", value);
  }

  get pathname(): string {
    return this.#part(6);
  }

  set pathname(value: string) {
    this.#set("pathname", value);
  }

  get search(): string {
    const search = this.#part(7);
    return search === "?" ? "" : search;
  }

  set search(value: string) {
    this.#set("search", value);
    if (this.#params) this.#link(this.#params);
  }

  get searchParams(): URLSearchParams {
    return (this.#params ??= this.#link(new URLSearchParams()));
  }

  get hash(): string {
    const hash = this.#part(8);
    return hash === "#" ? "" : hash;
  }

  set hash(value: string) {
    this.#set("hash", value);
  }

  toJSON(): string {
    return this.#current();
  }
}

defineInterface(URL);
for (const name of ["parse", "canParse", "createObjectURL", "revokeObjectURL"]) {
  Object.defineProperty(URL, name, { enumerable: true });
}
