import { codedError } from "../../base/errors.ts";

export function toTerminalFd(fd: number): number {
  if (fd >> 0 === fd && fd >= 0) return fd;
  throw codedError(RangeError, "ERR_INVALID_FD", `"fd" must be a positive integer: ${String(fd)}`);
}
