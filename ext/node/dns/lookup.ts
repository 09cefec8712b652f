// Asking the system's resolver, as `getaddrinfo` and `getnameinfo` do. The calls block, so they are made on the pool.

import { op_net } from "ext:ops";
import { systemErrors } from "../../base/errno.ts";
import { invalidArgType, invalidArgValue } from "../../base/errors.ts";
import { validateBoolean, validateNumber, validateOneOf, validateString } from "../../base/validate.ts";
import { offload } from "../../event_loop/loop.ts";
import { nextTick } from "../../event_loop/ticks.ts";
import { flags } from "../../event_loop/flags.ts";
import { isIP, toPort } from "../net/ip.ts";
import defer * as url from "../url.ts";

export const hintFlags = { ADDRCONFIG: 32, ALL: 16, V4MAPPED: 8 };

const ALL_HINTS = hintFlags.ADDRCONFIG | hintFlags.ALL | hintFlags.V4MAPPED;
const ORDERS = ["verbatim", "ipv4first", "ipv6first"] as const;
const NOT_FOUND = -3008;
/** The resolver's own failures. */
const CODES: Record<number, string> = {
  [-3000]: "EAI_ADDRFAMILY",
  [-3001]: "EAI_AGAIN",
  [-3002]: "EAI_BADFLAGS",
  [-3004]: "EAI_FAIL",
  [-3005]: "EAI_FAMILY",
  [-3006]: "EAI_MEMORY",
  [-3007]: "ENOTFOUND",
  [NOT_FOUND]: "ENOTFOUND",
  [-3009]: "EAI_OVERFLOW",
};

type Order = (typeof ORDERS)[number];
type Done<T> = (error: Error | null, result?: T) => void;

export interface Found {
  address: string;
  family: number;
}

interface Query {
  hostname: string;
  family: number;
  hints: number;
  all: boolean;
  order: Order;
}

let defaultOrder: Order = flags.dnsResultOrder ?? "verbatim";

export const getDefaultResultOrder = (): Order => defaultOrder;

export function setDefaultResultOrder(order: unknown): void {
  validateOneOf(order, "dnsOrder", ORDERS);
  defaultOrder = order;
}

function failure(errno: number, syscall: string, hostname: string): Error {
  const code = CODES[errno] ?? systemErrors.get(errno)?.[0] ?? "UNKNOWN";
  return Object.assign(new Error(`${syscall} ${code} ${hostname}`), { errno, code, syscall, hostname });
}

/** Checks the arguments of `lookup`. */
export function toQuery(hostname: unknown, options: any): Query {
  if (hostname) validateString(hostname, "hostname");
  if (typeof options === "number") validateOneOf(options, "family", [0, 4, 6]);
  else if (options !== undefined && typeof options !== "object") {
    throw invalidArgType("options", ["integer", "object"], options);
  }
  const given = typeof options === "number" ? { family: options } : (options ?? {});
  const hints = given.hints ?? 0;
  validateNumber(hints, "options.hints");
  if ((hints & ~ALL_HINTS) !== 0) throw invalidArgValue("hints", hints >>> 0);
  const family = given.family === "IPv4" ? 4 : given.family === "IPv6" ? 6 : (given.family ?? 0);
  validateOneOf(family, "options.family", [0, 4, 6]);
  const all = given.all ?? false;
  validateBoolean(all, "options.all");
  const verbatim = given.verbatim ?? undefined;
  if (verbatim !== undefined) validateBoolean(verbatim, "options.verbatim");
  const order = given.order ?? (verbatim === undefined ? defaultOrder : verbatim ? "verbatim" : "ipv4first");
  validateOneOf(order, "options.order", ORDERS);
  return { hostname: hostname as string, family, hints, all, order };
}

export function validateHostname(hostname: string): void {
  if (!hostname) throw invalidArgValue("hostname", hostname, "must be a non-empty string");
  if (hostname.includes("\0")) throw invalidArgValue("hostname", hostname, "must be a string without null bytes");
}

/** Finds at least one address, or fails. */
export function findAddresses({ hostname, family, hints, order }: Query, done: Done<Found[]>): void {
  const literal = isIP(hostname);
  if (literal) return nextTick(done, null, [{ address: hostname, family: literal }]);
  const name = /^\p{ASCII}*$/u.test(hostname) ? hostname : url.default.domainToASCII(hostname);
  offload<string[] | number>(
    (token) => op_net("lookup", token, name, family, hints),
    (error, result = NOT_FOUND) => {
      if (error || typeof result === "number") return done(error ?? failure(result as number, "getaddrinfo", hostname));
      const found = result.map((address) => ({ address, family: address.includes(":") ? 6 : 4 }));
      if (order !== "verbatim") found.sort((a, b) => (a.family - b.family) * (order === "ipv4first" ? 1 : -1));
      done(null, found);
    },
  );
}

/** Checks the arguments of `lookupService`, and returns the function that starts it. */
export function serviceQuery(address: string, port: unknown): (done: Done<[string, string]>) => void {
  if (!isIP(address)) throw invalidArgValue("address", address);
  const number = toPort(port);
  return (done) =>
    void offload<[string, string] | number>(
      (token) => op_net("lookupService", token, `${address}`, number),
      (error, result) =>
        typeof result === "number" ? done(failure(result, "getnameinfo", address)) : done(error, result),
    );
}
