// `node:net`: addresses and settings. Weft has no sockets, so the rest fails by name.

import { lacking } from "../base/errors.ts";
import { validateBoolean, validateInteger } from "../base/validate.ts";

const MIN_ATTEMPT_TIMEOUT = 10;

const autoSelect = { enabled: true, attemptTimeout: 500 };

function isIPv4(input: unknown): boolean {
  const parts = `${input}`.split(".", 5);
  return parts.length === 4 && parts.every((part) => /^(?:0|[1-9]\d{0,2})$/.test(part) && Number(part) < 256);
}

function isIPv6(input: unknown): boolean {
  // Less its zone, and with a closing IPv4 address as the two groups that it stands for.
  const address = `${input}`
    .replace(/%[\da-z.:-]+$/i, "")
    .replace(/(?<=:)[\d.]+$/, (end) => (isIPv4(end) ? "0:0" : end));
  const halves = address.split("::", 3);
  const groups = halves.flatMap((half) => (half === "" ? [] : half.split(":", 9)));
  const isComplete = halves.length === 1 ? groups.length === 8 : halves.length === 2 && groups.length < 8;
  return isComplete && groups.every((group) => /^[\da-f]{1,4}$/i.test(group));
}

export default {
  isIP: (input: unknown): number => (isIPv4(input) ? 4 : isIPv6(input) ? 6 : 0),
  isIPv4,
  isIPv6,
  getDefaultAutoSelectFamily: (): boolean => autoSelect.enabled,
  setDefaultAutoSelectFamily(value: unknown): void {
    validateBoolean(value, "value");
    autoSelect.enabled = value;
  },
  getDefaultAutoSelectFamilyAttemptTimeout: (): number => autoSelect.attemptTimeout,
  setDefaultAutoSelectFamilyAttemptTimeout(value: unknown): void {
    validateInteger(value, "value", 1, 2 ** 31 - 1);
    autoSelect.attemptTimeout = Math.max(value, MIN_ATTEMPT_TIMEOUT);
  },
  ...lacking("net", "BlockList", "Server", "Socket", "SocketAddress", "connect", "createConnection", "createServer"),
};
