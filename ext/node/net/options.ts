// Options of sockets, by Linux's numbers.

import { op_net } from "ext:ops";

export type Option = readonly [level: number, name: number];

export const SO_REUSEADDR: Option = [1, 2];
export const SO_TYPE: Option = [1, 3];
export const SO_ERROR: Option = [1, 4];
export const SO_BROADCAST: Option = [1, 6];
export const SO_SNDBUF: Option = [1, 7];
export const SO_RCVBUF: Option = [1, 8];
export const SO_KEEPALIVE: Option = [1, 9];
export const SO_LINGER: Option = [1, 13];
export const SO_REUSEPORT: Option = [1, 15];
export const IP_TOS: Option = [0, 1];
export const TCP_NODELAY: Option = [6, 1];
export const TCP_KEEPIDLE: Option = [6, 4];
export const TCP_KEEPINTVL: Option = [6, 5];
export const TCP_KEEPCNT: Option = [6, 6];
export const TCP_QUICKACK: Option = [6, 12];
export const IPV6_V6ONLY: Option = [41, 26];
export const IPV6_TCLASS: Option = [41, 67];

/** Returns 0 or a negated error number. */
export function setOption(fd: number, option: Option, value: number | boolean | Uint8Array): number {
  return op_net("setOption", fd, option[0], option[1], typeof value === "boolean" ? Number(value) : value);
}

export const getOption = (fd: number, option: Option): number => op_net("getOption", fd, option[0], option[1]);
