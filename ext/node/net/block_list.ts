// `net.BlockList`. Unlike Node's, a list that is sent to another thread is a copy, and sees no later change.

import { invalidArgType, invalidArgValue } from "../../base/errors.ts";
import { markPlatformObject, type PlatformType } from "../../base/platform_object.ts";
import { validateArray, validateInteger, validateString } from "../../base/validate.ts";
import { INSPECT, inspectAs } from "../../web/webidl.ts";
import { dissect, type Family, SocketAddress } from "./socket_address.ts";

/** The first and last address that a rule covers, IPv4 ones being mapped into IPv6. */
type Span = readonly [first: bigint, last: bigint];

const MAPPED = 0xffffn << 32n;
const RULE = /^(Address|Range|Subnet): (IPv[46]) ([\da-f:.]+)(?:-([\da-f:.]+)|\/(\d+))?$/i;

const toNumber = (bytes: Uint8Array): bigint => BigInt(`0x${bytes.toHex()}`) | (bytes.length === 4 ? MAPPED : 0n);
const numberOf = ({ address, family }: SocketAddress): bigint => toNumber(dissect(address, family)!.bytes);
const label = ({ address, family }: SocketAddress): string => `${family === "ipv4" ? "IPv4" : "IPv6"} ${address}`;

function toAddress(address: unknown, family: unknown = "ipv4", name = "address"): SocketAddress {
  if (SocketAddress.isSocketAddress(address)) return address;
  validateString(address, name);
  validateString(family, "family");
  return new SocketAddress({ address, family });
}

function range(start: unknown, end: unknown, family: unknown): [string, Span] {
  const [first, last] = [toAddress(start, family, "start"), toAddress(end, family, "end")];
  if (numberOf(first) > numberOf(last)) throw invalidArgValue("start", first, "must come before end");
  return [`Range: ${label(first)}-${last.address}`, [numberOf(first), numberOf(last)]];
}

function subnet(network: unknown, prefix: unknown, family: unknown): [string, Span] {
  const address = toAddress(network, family, "network");
  const bits = address.family === "ipv4" ? 32 : 128;
  validateInteger(prefix, "prefix", 0, bits);
  const hosts = (1n << BigInt(bits - prefix)) - 1n;
  return [`Subnet: ${label(address)}/${prefix}`, [numberOf(address) & ~hosts, numberOf(address) | hosts]];
}

function cidrSubnet(cidr: unknown): [string, Span] {
  validateString(cidr, "cidr");
  const slash = cidr.lastIndexOf("/");
  if (slash < 0) throw invalidArgValue("cidr", cidr, 'must contain a prefix length (e.g. "10.0.0.0/8")');
  const [network, prefix] = [cidr.slice(0, slash), cidr.slice(slash + 1)];
  if (!/^\d+$/.test(prefix)) throw invalidArgValue("cidr", cidr, "prefix length must be a valid integer");
  return subnet(network, Number(prefix), network.includes(":") ? "ipv6" : "ipv4");
}

export class BlockList {
  static readonly PRIVATE_RANGES: readonly string[] = Object.freeze(
    "10.0.0.0/8 172.16.0.0/12 192.168.0.0/16 127.0.0.0/8 ::1/128 169.254.0.0/16 fe80::/10 fc00::/7".split(" "),
  );

  /** Every rule by its text, oldest first. A single address has no span, and is looked up in `#addresses`. */
  readonly #rules = new Set<string>();
  readonly #addresses = new Map<bigint, string>();
  readonly #spans = new Map<string, Span>();

  constructor() {
    markPlatformObject(this, blockListType);
  }

  static isBlockList(value: unknown): value is BlockList {
    return typeof value === "object" && value !== null && #rules in value;
  }

  #add([text, span]: [string, Span]): void {
    this.#rules.add(text);
    this.#spans.set(text, span);
  }

  #remove([text]: [string, Span]): void {
    this.#rules.delete(text);
    this.#spans.delete(text);
  }

  addAddress(address: unknown, family?: unknown): void {
    const parsed = toAddress(address, family);
    const text = `Address: ${label(parsed)}`;
    this.removeAddress(parsed);
    this.#rules.add(text);
    this.#addresses.set(numberOf(parsed), text);
  }

  addAddresses(addresses: unknown, family?: unknown): void {
    validateArray(addresses, "addresses");
    for (const address of addresses.map((item) => toAddress(item, family))) this.addAddress(address);
  }

  addRange(start: unknown, end: unknown, family?: unknown): void {
    this.#add(range(start, end, family));
  }

  addSubnet(network: unknown, prefix: unknown, family?: unknown): void {
    this.#add(subnet(network, prefix, family));
  }

  addCIDR(cidr: unknown): void {
    this.#add(cidrSubnet(cidr));
  }

  addCIDRs(cidrs: unknown): void {
    validateArray(cidrs, "cidrs");
    for (const rule of cidrs.map(cidrSubnet)) this.#add(rule);
  }

  removeAddress(address: unknown, family?: unknown): void {
    const number = numberOf(toAddress(address, family));
    this.#rules.delete(this.#addresses.get(number)!);
    this.#addresses.delete(number);
  }

  removeRange(start: unknown, end: unknown, family?: unknown): void {
    this.#remove(range(start, end, family));
  }

  removeSubnet(network: unknown, prefix: unknown, family?: unknown): void {
    this.#remove(subnet(network, prefix, family));
  }

  removeCIDR(cidr: unknown): void {
    this.#remove(cidrSubnet(cidr));
  }

  clear(): void {
    for (const collection of [this.#rules, this.#addresses, this.#spans]) collection.clear();
  }

  check(address: unknown, family: unknown = "ipv4"): boolean {
    if (SocketAddress.isSocketAddress(address)) return this.check(address.address, address.family);
    validateString(address, "address");
    validateString(family, "family");
    const bytes = dissect(address, family.toLowerCase() as Family)?.bytes;
    if (bytes === undefined) return false;
    const number = toNumber(bytes);
    return (
      this.#addresses.has(number) || this.#spans.values().some(([first, last]) => first <= number && number <= last)
    );
  }

  get rules(): string[] {
    return [...this.#rules].reverse();
  }

  get size(): number {
    return this.#rules.size;
  }

  toJSON(): string[] {
    return this.rules;
  }

  /** Skips what is not a rule. */
  fromJSON(data: unknown): void {
    const rules: unknown = typeof data === "string" ? JSON.parse(data) : data;
    if (!Array.isArray(rules) || rules.some((rule) => typeof rule !== "string")) {
      throw invalidArgType("data", ["string", "string[]"], data);
    }
    for (const rule of rules) {
      const [, kind, family, address, end, prefix] = RULE.exec(rule) ?? [];
      if (kind === "Address") this.addAddress(address, family);
      else if (kind === "Range" && end) this.addRange(address, end, family);
      else if (kind === "Subnet" && prefix) this.addSubnet(address, Number(prefix), family);
    }
  }

  [INSPECT](depth: number, options: object): unknown {
    return depth < 0 ? "[BlockList]" : inspectAs("BlockList", { rules: this.rules }, depth, options);
  }
}

export function toBlockList(value: unknown, name: string): BlockList {
  if (!BlockList.isBlockList(value)) throw invalidArgType(name, "net.BlockList", value);
  return value;
}

export const blockListType: PlatformType<BlockList, string[]> = {
  name: "BlockList",
  clone: (list) => list.rules.reverse(),
  revive(rules) {
    const list = new BlockList();
    list.fromJSON(rules);
    return list;
  },
};
