// `Request`.

import { invalidArgType, invalidThis, notSupported } from "../../base/errors.ts";
import { markPlatformObject } from "../../base/platform_object.ts";
import { validateOneOf } from "../../base/validate.ts";
import defer * as abort from "../abort.ts";
import { URL } from "../url.ts";
import { defineInterface, toDictionary } from "../webidl.ts";
import { extractBody } from "./body.ts";
import { includeBody, type Message } from "./body_mixin.ts";
import { HeaderList, isToken } from "./header_list.ts";
import { Headers, toHeaderList } from "./headers.ts";
import { requireArguments, toByteString } from "./idl.ts";

export const REFERRER_POLICIES = `no-referrer no-referrer-when-downgrade same-origin origin strict-origin
origin-when-cross-origin strict-origin-when-cross-origin unsafe-url`.split(/\s/);

/** The options that are enumerations. The first value of each is its default. */
const CHOICES = {
  referrerPolicy: ["", ...REFERRER_POLICIES],
  mode: ["cors", "no-cors", "same-origin"],
  credentials: ["same-origin", "omit", "include"],
  cache: ["default", "no-store", "reload", "no-cache", "force-cache", "only-if-cached"],
  redirect: ["follow", "error", "manual"],
  priority: ["auto", "high", "low"],
  duplex: ["half"],
};

type Choice = keyof typeof CHOICES;
const CHOICE_NAMES = Object.keys(CHOICES) as Choice[];

export interface RequestState extends Message, Record<Choice, string> {
  url: URL;
  method: string;
  /** The signal that the request follows. */
  signal: AbortSignal | null;
  referrer: string;
  integrity: string;
  keepalive: boolean;
}

const DEFAULTS = {
  ...(Object.fromEntries(CHOICE_NAMES.map((name) => [name, CHOICES[name][0]])) as Record<Choice, string>),
  method: "GET",
  signal: null,
  body: null,
  referrer: "about:client",
  integrity: "",
  keepalive: false,
};

const TYPE = { name: "Request" };
const INTERNAL = Symbol("internal");

export function parseUrl(input: unknown): URL {
  const text = `${input}`;
  try {
    return new URL(text);
  } catch (cause) {
    throw new TypeError(`Failed to parse URL from ${text}`, { cause });
  }
}

function toMethod(value: unknown): string {
  const method = toByteString(value);
  if (/^(DELETE|GET|HEAD|OPTIONS|POST|PUT)$/i.test(method)) return method.toUpperCase();
  if (!isToken(method)) throw new TypeError(`'${method}' is not a valid HTTP method.`);
  if (/^(CONNECT|TRACE|TRACK)$/i.test(method)) throw new TypeError(`'${method}' HTTP method is unsupported.`);
  return method;
}

function fromUrl(input: unknown): RequestState {
  const url = parseUrl(input);
  if (url.username || url.password) {
    throw new TypeError(`Request cannot be constructed from a URL that includes credentials: ${input}`);
  }
  return { ...DEFAULTS, url, headers: new HeaderList() };
}

function applyOptions(state: RequestState, init: Record<string, any>): void {
  const { method, headers, signal, referrer, integrity, keepalive } = init;
  if (init.dispatcher !== undefined) throw notSupported("The dispatcher option of fetch");
  if (init.window != null) throw new TypeError("'window' option must be null");
  if (Object.keys(init).length > 0) [state.referrer, state.referrerPolicy] = [DEFAULTS.referrer, ""];
  for (const name of CHOICE_NAMES) {
    const value = init[name];
    if (value !== undefined) validateOneOf((state[name] = `${value}`), `init.${name}`, CHOICES[name]);
  }
  if (method !== undefined) state.method = toMethod(method);
  if (headers !== undefined) state.headers = toHeaderList(headers);
  if (referrer !== undefined) state.referrer = `${referrer}` && parseUrl(referrer).href;
  if (integrity !== undefined) state.integrity = `${integrity}`;
  if (keepalive !== undefined) state.keepalive = Boolean(keepalive);
  if (signal != null && !abort.isAbortSignal(signal)) throw invalidArgType("init.signal", "AbortSignal", signal);
  if (signal !== undefined) state.signal = signal;

  if (state.cache === "only-if-cached" && state.mode !== "same-origin") {
    throw new TypeError("'only-if-cached' can be set only with 'same-origin' mode");
  }
  if (state.mode === "no-cors" && !["GET", "HEAD", "POST"].includes(state.method)) {
    throw new TypeError(`'${state.method}' is unsupported in no-cors mode.`);
  }
}

function applyBody(state: RequestState, { body: given = null, duplex }: Record<string, any>): void {
  if (given === null && state.body === null) return;
  if (state.method === "GET" || state.method === "HEAD") {
    throw new TypeError("Request with GET/HEAD method cannot have body.");
  }
  if (given === null) {
    if (state.body!.unusable) {
      throw new TypeError("Cannot construct a Request with a Request object that has already been used.");
    }
    state.body = state.body!.move();
    return;
  }
  const [body, type] = extractBody(given);
  if (body.source === undefined) {
    if (state.keepalive) throw new TypeError("A keepalive request cannot have a stream as its body.");
    if (duplex === undefined) throw new TypeError("RequestInit: duplex option is required when sending a body.");
  }
  state.headers.setDefault("content-type", type);
  state.body = body;
}

let isRequest: (value: unknown) => value is Request;
let stateOf!: (request: unknown) => RequestState;

/** What the arguments of `new Request` or `fetch` stand for. The body of a given Request is taken over. */
export function toRequestState(input: unknown, init: object | null | undefined): RequestState {
  const options = toDictionary(init, "init");
  const state = isRequest(input) ? { ...stateOf(input), headers: stateOf(input).headers.copy() } : fromUrl(input);
  applyOptions(state, options);
  applyBody(state, options);
  return state;
}

export class Request {
  readonly #state: RequestState;
  #headers: Headers | undefined;
  #signal: abort.AbortSignal | undefined;

  static {
    isRequest = (value): value is Request => typeof value === "object" && value !== null && #state in value;
    stateOf = (request) => {
      if (!isRequest(request)) throw invalidThis("Request");
      return request.#state;
    };
  }

  constructor(input: unknown, init: object | undefined = undefined) {
    requireArguments("Request constructor", arguments.length, 1);
    this.#state = input === INTERNAL ? (init as RequestState) : toRequestState(input, init);
    markPlatformObject(this, TYPE);
  }

  get url(): string {
    return stateOf(this).url.href;
  }

  get headers(): Headers {
    return (this.#headers ??= new Headers(this.#state.headers));
  }

  get signal(): abort.AbortSignal {
    const { signal } = stateOf(this);
    return (this.#signal ??= abort.AbortSignal.any(signal === null ? [] : [signal as never]));
  }

  clone(): Request {
    const state = stateOf(this);
    if (state.body?.unusable) throw new TypeError("Request.clone: Body has already been consumed.");
    return new Request(INTERNAL, { ...state, headers: state.headers.copy(), body: state.body?.clone() ?? null });
  }
}

function defineAttribute(name: string, read: (state: RequestState) => unknown): void {
  const get = function (this: unknown) {
    return read(stateOf(this));
  };
  Object.defineProperty(Request.prototype, name, { get, configurable: true });
}

const OPTIONS = "referrer referrerPolicy mode credentials cache redirect integrity keepalive".split(" ");
/** These describe a browser's own requests. */
const FIXED = { destination: "", isReloadNavigation: false, isHistoryNavigation: false };

for (const name of ["method", ...OPTIONS, "duplex"]) defineAttribute(name, (state) => state[name as Choice]);
for (const [name, value] of Object.entries(FIXED)) defineAttribute(name, () => value);
includeBody(Request, stateOf);
defineInterface(Request, ["method", "url", "headers", ...OPTIONS, "signal"]);
