// Failures on the network, as Node words them.

import { systemErrors } from "../../base/errno.ts";
import { codedError } from "../../base/errors.ts";

export { briefSystemError as brief } from "../../base/errno.ts";

/** Such as "connect ECONNREFUSED 127.0.0.1:80". */
export function atAddress(errno: number, syscall: string, address?: string | null, port?: number): Error {
  const code = systemErrors.get(errno)?.[0] ?? "UNKNOWN";
  const error = new Error(`${syscall} ${code}${place(address, port)}`);
  return Object.assign(error, { errno, code, syscall, address }, port ? { port } : undefined);
}

/** Such as "listen EADDRINUSE: address already in use :::80". */
export function ofListen(errno: number, address?: string, port?: number): Error {
  const [code, description] = systemErrors.get(errno) ?? ["UNKNOWN", "unknown error"];
  const error = new Error(`listen ${code}: ${description}${place(address, port)}`);
  return Object.assign(error, { code, errno, syscall: "listen", address }, port ? { port } : undefined);
}

function place(address: string | null | undefined, port: number | undefined): string {
  return port !== undefined && port > 0 ? ` ${address}:${port}` : address ? ` ${address}` : "";
}

export const blocked = (ip: string) => codedError(Error, "ERR_IP_BLOCKED", `IP(${ip}) is blocked by net.BlockList`);
export const socketClosed = () => codedError(Error, "ERR_SOCKET_CLOSED", "Socket is closed");
export const invalidAddress = (ip: unknown) =>
  codedError(TypeError, "ERR_INVALID_IP_ADDRESS", `Invalid IP address: ${ip}`);
export const invalidFdType = (type: string) =>
  codedError(TypeError, "ERR_INVALID_FD_TYPE", `Unsupported fd type: ${type}`);

/** How a write ends when its socket is closed first. */
export const ECANCELED = -125;

export const memoryGone = (): Error =>
  codedError(TypeError, "ERR_INVALID_STATE", "A buffer was transferred or shrunk before all of it was written");
