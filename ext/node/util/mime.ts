// `MIMEType` and `MIMEParams`, after the WHATWG's MIME Sniffing standard.

import { codedError } from "../../base/errors.ts";

const NOT_TOKEN = /[^!#$%&'*+\-.^_`|~A-Za-z0-9]/;
const NOT_QUOTABLE = /[^\t -~\x80-\xff]/;

const lowerCase = (text: string) => text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());

function trimEnd(text: string): string {
  let end = text.length;
  while (end > 0 && "\t\n\r ".includes(text[end - 1])) end--;
  return text.slice(0, end);
}

function invalid(part: string, text: string, index: number): Error {
  const message = `The MIME syntax for a ${part} in "${text}" is invalid${index < 0 ? "" : ` at ${index}`}`;
  return codedError(TypeError, "ERR_INVALID_MIME_SYNTAX", message);
}

function token(text: string, part: string, whole = text): string {
  const index = text.search(NOT_TOKEN);
  if (text === "" || index >= 0) throw invalid(part, whole, index);
  return lowerCase(text);
}

export class MIMEParams {
  readonly #values = new Map<string, string>();

  delete(name: string): void {
    this.#values.delete(name);
  }

  get(name: string): string | null {
    return this.#values.get(name) ?? null;
  }

  has(name: string): boolean {
    return this.#values.has(name);
  }

  set(name: string, value: string): void {
    const [key, text] = [`${name}`, `${value}`];
    token(key, "parameter name");
    if (NOT_QUOTABLE.test(text)) throw invalid("parameter value", text, text.search(NOT_QUOTABLE));
    this.#values.set(key, text);
  }

  entries() {
    return this.#values.entries();
  }

  keys() {
    return this.#values.keys();
  }

  values() {
    return this.#values.values();
  }

  [Symbol.iterator]() {
    return this.entries();
  }

  toString(): string {
    const quoted = (value: string) =>
      value && !NOT_TOKEN.test(value) ? value : `"${value.replace(/["\\]/g, "\\$&")}"`;
    return Array.from(this.#values, ([name, value]) => `${name}=${quoted(value)}`).join(";");
  }

  toJSON(): string {
    return this.toString();
  }
}

const PARAMETER = /;[\t\n\r ]*([^;=]*)(?:=(?:"((?:\\[^]?|[^"\\])*)[^;]*|([^;]*)))?/g;

export class MIMEType {
  #type: string;
  #subtype: string;
  readonly #params = new MIMEParams();

  constructor(input: unknown) {
    const whole = `${input}`;
    const parts = /^[\t\n\r ]*([^/]*)\/([^;]*)([^]*)/.exec(trimEnd(whole).replace(/^[\t\n\r ]+/, ""));
    if (parts === null) throw invalid("type", whole, -1);
    this.#type = token(parts[1], "type", whole);
    this.#subtype = token(trimEnd(parts[2]), "subtype", whole);
    for (const [, written, quoted, bare = ""] of parts[3].matchAll(PARAMETER)) {
      const name = lowerCase(written);
      const value = quoted?.replace(/\\([^])/g, "$1") ?? trimEnd(bare);
      const wellFormed = name && !NOT_TOKEN.test(name) && (value || quoted === "") && !NOT_QUOTABLE.test(value);
      if (wellFormed && !this.#params.has(name)) this.#params.set(name, value);
    }
  }

  get type(): string {
    return this.#type;
  }

  set type(value: string) {
    this.#type = token(`${value}`, "type");
  }

  get subtype(): string {
    return this.#subtype;
  }

  set subtype(value: string) {
    this.#subtype = token(`${value}`, "subtype");
  }

  get essence(): string {
    return `${this.#type}/${this.#subtype}`;
  }

  get params(): MIMEParams {
    return this.#params;
  }

  toString(): string {
    const params = this.#params.toString();
    return params ? `${this.essence};${params}` : this.essence;
  }

  toJSON(): string {
    return this.toString();
  }
}
