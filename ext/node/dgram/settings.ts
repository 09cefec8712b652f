// The methods of `dgram.Socket` that set and read options of its descriptor.

import { systemErrors } from "../../base/errno.ts";
import { codedError, missingArgs } from "../../base/errors.ts";
import { validateNumber, validateString } from "../../base/validate.ts";
import defer * as errors from "../net/errors.ts";
import * as options from "../net/options.ts";
import { getOption, type Option, setOption } from "../net/options.ts";
import defer * as addresses from "../net/socket_address.ts";
import { type Socket, STATE } from "./state.ts";

const EINVAL = -22;
const AF_INET6 = 10;

/** An option, for IPv4 and for IPv6. */
type Pair = readonly [Option, Option];

const pair = (v4: number, v6: number): Pair => [
  [0, v4],
  [41, v6],
];
const TTL = pair(2, 16);
const MULTICAST_INTERFACE = pair(32, 17);
const MULTICAST_TTL = pair(33, 18);
const MULTICAST_LOOP = pair(34, 19);
const JOIN = pair(35, 20);
const LEAVE = pair(36, 21);
const JOIN_SOURCE = pair(39, 46);
const LEAVE_SOURCE = pair(40, 47);

/** An undefined `value` stands for a bad one. */
function set(socket: Socket, name: string, option: Pair, value: number | boolean | Uint8Array | undefined): void {
  const { fd, family } = socket[STATE];
  const status = value === undefined ? EINVAL : setOption(fd, option[family === 4 ? 0 : 1], value);
  if (status < 0) throw errors.brief(status, name);
}

function setHops(socket: Socket, name: string, option: Pair, ttl: unknown, least: number): number {
  validateNumber(ttl, "ttl");
  set(socket, name, option, ttl >= least && ttl <= 255 ? ttl : undefined);
  return ttl;
}

const int32 = (value: number) => new Uint8Array(Int32Array.of(value).buffer);
const parse = (socket: Socket, address: unknown) => addresses.dissect(`${address}`, `ipv${socket[STATE].family}`);

/** A `sockaddr_storage` for an IPv6 address. */
function storage(address: Uint8Array): number[] {
  const bytes = new Uint8Array(128);
  new Uint16Array(bytes.buffer)[0] = AF_INET6;
  bytes.set(address, 8);
  return [...bytes];
}

/** The kernel's structure for joining or leaving `group`, unless an address is bad. */
function membership(socket: Socket, group: unknown, via: unknown, source?: string): Uint8Array | undefined {
  const isV4 = socket[STATE].family === 4;
  const [to, local] = [parse(socket, group), parse(socket, via ?? (isV4 ? "0.0.0.0" : "::"))];
  const from = source === undefined ? null : parse(socket, source);
  if (!to || !local || from === undefined) return undefined;
  if (isV4) return Uint8Array.of(...to.bytes, ...local.bytes, ...(from?.bytes ?? []));
  if (!from) return Uint8Array.of(...to.bytes, ...int32(local.zone));
  return Uint8Array.of(...int32(local.zone), ...int32(0), ...storage(to.bytes), ...storage(from.bytes));
}

function changeGroup(socket: Socket, name: string, option: Pair, group: unknown, via: unknown, source?: string): void {
  const request = membership(socket, group, via, source);
  if (request) socket[STATE].ensureBound();
  set(socket, name, option, request);
}

function groupMethod(name: string, option: Pair) {
  return function (this: Socket, group: unknown, via?: unknown): void {
    this[STATE].requireRunning();
    if (!group) throw missingArgs("multicastAddress");
    changeGroup(this, name, option, group, via);
  };
}

function sourceMethod(name: string, option: Pair) {
  return function (this: Socket, source: unknown, group: unknown, via?: unknown): void {
    this[STATE].requireRunning();
    validateString(source, "sourceAddress");
    validateString(group, "groupAddress");
    changeGroup(this, name, option, group, via, source);
  };
}

/** Sets the size, or with 0 reads it. */
function bufferSize(socket: Socket, kind: "recv" | "send", size: unknown): number {
  if (typeof size !== "number" || size >>> 0 !== size) {
    throw codedError(TypeError, "ERR_SOCKET_BAD_BUFFER_SIZE", "Buffer size must be a positive integer");
  }
  const { fd } = socket[STATE];
  const option = kind === "recv" ? options.SO_RCVBUF : options.SO_SNDBUF;
  const errno = size >= 2 ** 31 ? EINVAL : size === 0 ? getOption(fd, option) : setOption(fd, option, size);
  if (errno >= 0) return errno;
  const [code, message] = systemErrors.get(errno) ?? ["UNKNOWN", "unknown error"];
  const syscall = `uv_${kind}_buffer_size`;
  const text = `Could not get or set buffer size: ${syscall} returned ${code} (${message})`;
  const fields = { name: "SystemError", info: { errno, code, message, syscall }, errno, syscall };
  throw Object.assign(codedError(Error, "ERR_SOCKET_BUFFER_SIZE", text), fields);
}

export const settings: object & ThisType<Socket> = {
  setBroadcast(flag: unknown) {
    set(this, "setBroadcast", [options.SO_BROADCAST, options.SO_BROADCAST], Boolean(flag));
  },
  setTTL(ttl: unknown) {
    return setHops(this, "setTTL", TTL, ttl, 1);
  },
  setMulticastTTL(ttl: unknown) {
    return setHops(this, "setMulticastTTL", MULTICAST_TTL, ttl, -1);
  },
  setMulticastLoopback(flag: unknown) {
    set(this, "setMulticastLoopback", MULTICAST_LOOP, Boolean(flag));
    return flag;
  },
  setMulticastInterface(address: unknown) {
    this[STATE].requireRunning();
    validateString(address, "interfaceAddress");
    const local = parse(this, address);
    set(this, "setMulticastInterface", MULTICAST_INTERFACE, this[STATE].family === 4 ? local?.bytes : local?.zone);
  },
  addMembership: groupMethod("addMembership", JOIN),
  dropMembership: groupMethod("dropMembership", LEAVE),
  addSourceSpecificMembership: sourceMethod("addSourceSpecificMembership", JOIN_SOURCE),
  dropSourceSpecificMembership: sourceMethod("dropSourceSpecificMembership", LEAVE_SOURCE),
  setRecvBufferSize(size: unknown) {
    bufferSize(this, "recv", size);
  },
  setSendBufferSize(size: unknown) {
    bufferSize(this, "send", size);
  },
  getRecvBufferSize() {
    return bufferSize(this, "recv", 0);
  },
  getSendBufferSize() {
    return bufferSize(this, "send", 0);
  },
};
