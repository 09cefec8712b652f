// `net.SocketAddress`.

import { op_net } from "ext:ops";
import { codedError, invalidArgValue } from "../../base/errors.ts";
import { markPlatformObject, type PlatformType } from "../../base/platform_object.ts";
import { validateInteger, validateObject, validateString } from "../../base/validate.ts";
import defer * as urls from "../../web/url.ts";
import { INSPECT, inspectAs } from "../../web/webidl.ts";
import { toPort } from "./ip.ts";

export type Family = "ipv4" | "ipv6";

interface Fields {
  address: string;
  port: number;
  family: Family;
  flowlabel: number;
}

/** An address's bytes and its usual spelling, if it is one of that family. */
export function dissect(
  address: string,
  family: Family,
): { bytes: Uint8Array; text: string; zone: number } | undefined {
  const parts = op_net("dissect", address);
  if (typeof parts === "number" || parts[0].byteLength !== (family === "ipv4" ? 4 : 16)) return undefined;
  return { bytes: new Uint8Array(parts[0]), text: parts[1], zone: parts[2] };
}

export class SocketAddress {
  readonly #fields: Fields;

  constructor(options: Partial<Record<keyof Fields, any>> = {}) {
    validateObject(options, "options");
    const { family: given = "ipv4", port = 0, flowlabel = 0 } = options;
    const family = typeof given === "string" ? given.toLowerCase() : given;
    if (family !== "ipv4" && family !== "ipv6") throw invalidArgValue("options.family", given);
    const { address = family === "ipv4" ? "127.0.0.1" : "::" } = options;
    validateString(address, "options.address");
    const number = toPort(port, "options.port");
    validateInteger(flowlabel, "options.flowlabel", 0, 2 ** 32 - 1);
    const text = dissect(address, family)?.text;
    if (text === undefined) throw codedError(Error, "ERR_INVALID_ADDRESS", "Invalid socket address");
    this.#fields = { address: text, port: number, family, flowlabel: family === "ipv6" ? flowlabel & 0xfffff : 0 };
    markPlatformObject(this, socketAddressType);
  }

  static isSocketAddress(value: unknown): value is SocketAddress {
    return typeof value === "object" && value !== null && #fields in value;
  }

  /** Takes an address and a port as a URL's host would have them. */
  static parse(input: string): SocketAddress | undefined {
    validateString(input, "input");
    // With this scheme, no port that programs use is dropped as the default.
    const url = urls.URL.parse(`ftp://${input}`);
    if (url === null) return undefined;
    const family = url.hostname.startsWith("[") ? "ipv6" : "ipv4";
    const address = family === "ipv6" ? url.hostname.slice(1, -1) : url.hostname;
    const port = url.port || (/:0*21$/.test(input) ? 21 : 0);
    return dissect(address, family) && new SocketAddress({ address, family, port });
  }

  get address(): string {
    return this.#fields.address;
  }

  get port(): number {
    return this.#fields.port;
  }

  get family(): Family {
    return this.#fields.family;
  }

  get flowlabel(): number {
    return this.#fields.flowlabel;
  }

  toJSON(): Fields {
    return { ...this.#fields };
  }

  [INSPECT](depth: number, options: object): unknown {
    return inspectAs("SocketAddress", this.toJSON(), depth, options);
  }
}

export const socketAddressType: PlatformType<SocketAddress, Fields> = {
  name: "SocketAddress",
  clone: (address) => SocketAddress.prototype.toJSON.call(address),
  revive: (fields) => new SocketAddress(fields),
};
