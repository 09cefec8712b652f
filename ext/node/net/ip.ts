// IP addresses and ports, as programs write them.

import type { Endpoint } from "ext:ops";
import { codedError } from "../../base/errors.ts";
import defer * as wording from "../../base/wording.ts";

export interface AddressInfo {
  address: string;
  family: "IPv4" | "IPv6";
  port: number;
}

const IPV4 = /^(?:(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)(?:\.(?=\d)|$)){4}$/;

export const isIPv4 = (input: unknown): boolean => IPV4.test(`${input}`);

export function isIPv6(input: unknown): boolean {
  // Less its zone, and with a closing IPv4 address as the two groups that it stands for.
  const address = `${input}`
    .replace(/%[\da-z.:-]+$/i, "")
    .replace(/(?<=:)[\d.]+$/, (end) => (isIPv4(end) ? "0:0" : end));
  const halves = address.split("::", 3);
  const groups = halves.flatMap((half) => (half === "" ? [] : half.split(":", 9)));
  const isComplete = halves.length === 1 ? groups.length === 8 : halves.length === 2 && groups.length < 8;
  return isComplete && groups.every((group) => /^[\da-f]{1,4}$/i.test(group));
}

export const isIP = (input: unknown): 0 | 4 | 6 => (isIPv4(input) ? 4 : isIPv6(input) ? 6 : 0);

/** Takes a number, or a string that holds one. */
export function toPort(port: unknown, name = "Port", allowZero = true): number {
  const value = typeof port === "number" || (typeof port === "string" && port.trim() !== "") ? Number(port) : NaN;
  if (Number.isInteger(value) && value >= (allowZero ? 0 : 1) && value <= 0xffff) return value;
  const message = `${name} should be ${allowZero ? ">=" : ">"} 0 and < 65536. Received ${wording.describeType(port)}.`;
  throw codedError(RangeError, "ERR_SOCKET_BAD_PORT", message);
}

/** For what an op returned, unless that was an error or a Unix socket. */
export function toAddressInfo(endpoint: Endpoint | number): AddressInfo | undefined {
  if (typeof endpoint !== "object") return undefined;
  const [address, port] = endpoint;
  return { address, family: address.includes(":") ? "IPv6" : "IPv4", port };
}
