// `Response`.

import { invalidThis } from "../../base/errors.ts";
import { markPlatformObject } from "../../base/platform_object.ts";
import { defineInterface, toDictionary } from "../webidl.ts";
import { Body, extractBody } from "./body.ts";
import { includeBody, type Message } from "./body_mixin.ts";
import { Headers, toHeaderList } from "./headers.ts";
import { requireArguments, toByteString } from "./idl.ts";
import defer * as requests from "./request.ts";

export interface ResponseState extends Message {
  type: "basic" | "cors" | "default" | "error";
  url: string;
  redirected: boolean;
  status: number;
  statusText: string;
}

export const NULL_BODY_STATUSES = [101, 204, 205, 304];
export const REDIRECT_STATUSES = [301, 302, 303, 307, 308];

const TYPE = { name: "Response" };
const INTERNAL = Symbol("internal");

/** WebIDL's `unsigned short`. */
const toStatus = (value: any): number => +value & 0xffff;

function initialize(init: object | undefined, [body, type]: [Body | null, string?] = [null]): ResponseState {
  const options: Record<string, any> = toDictionary(init, "init");
  const { status: code = 200, statusText: reason = "" } = options;
  const [status, statusText, headers] = [toStatus(code), toByteString(reason), toHeaderList(options.headers)];
  if (status < 200 || status > 599) {
    throw new RangeError('init["status"] must be in the range of 200 to 599, inclusive.');
  }
  if (/[^\t -~\x80-\xff]/.test(statusText)) throw new TypeError("Invalid statusText");
  if (body !== null && NULL_BODY_STATUSES.includes(status)) {
    throw new TypeError(`Response constructor: Invalid response status code ${status}`);
  }
  headers.setDefault("content-type", type);
  return { type: "default", url: "", redirected: false, status, statusText, headers, body };
}

/** A Response whose headers cannot be changed. */
export function sealResponse(state: ResponseState): Response {
  state.headers.immutable = true;
  return new Response(INTERNAL, state);
}

let stateOf!: (response: unknown) => ResponseState;

export class Response {
  readonly #state: ResponseState;
  #headers: Headers | undefined;

  static {
    stateOf = (response) => {
      if (typeof response === "object" && response !== null && #state in response) return response.#state;
      throw invalidThis("Response");
    };
  }

  static error(): Response {
    return sealResponse({ ...initialize(undefined), type: "error", status: 0 });
  }

  static json(data: unknown, init: object | undefined = undefined): Response {
    const text = JSON.stringify(data);
    if (text === undefined) throw new TypeError("Value is not JSON serializable");
    return new Response(INTERNAL, initialize(init, [new Body(text), "application/json"]));
  }

  static redirect(url: unknown, code = 302): Response {
    requireArguments("Response.redirect", arguments.length, 1);
    const [location, status] = [requests.parseUrl(url).href, toStatus(code)];
    if (!REDIRECT_STATUSES.includes(status)) throw new RangeError(`Invalid status code ${status}`);
    return sealResponse(initialize({ status, headers: { location } }));
  }

  constructor(body: unknown = null, init: object | undefined = undefined) {
    if (body === INTERNAL) this.#state = init as ResponseState;
    else this.#state = initialize(init, body === null ? undefined : extractBody(body));
    markPlatformObject(this, TYPE);
  }

  get type(): string {
    return stateOf(this).type;
  }

  get url(): string {
    return stateOf(this).url;
  }

  get redirected(): boolean {
    return stateOf(this).redirected;
  }

  get status(): number {
    return stateOf(this).status;
  }

  get ok(): boolean {
    const { status } = stateOf(this);
    return status >= 200 && status <= 299;
  }

  get statusText(): string {
    return stateOf(this).statusText;
  }

  get headers(): Headers {
    return (this.#headers ??= new Headers(this.#state.headers));
  }

  clone(): Response {
    const state = stateOf(this);
    if (state.body?.unusable) throw new TypeError("Response.clone: Body has already been consumed.");
    const copy = { ...state, headers: state.headers.copy(), body: state.body?.clone() ?? null };
    copy.headers.immutable = state.headers.immutable;
    return new Response(INTERNAL, copy);
  }
}

for (const name of ["error", "json", "redirect"]) Object.defineProperty(Response, name, { enumerable: true });
includeBody(Response, stateOf);
defineInterface(Response, "status statusText headers body bodyUsed ok redirected type url".split(" "));
