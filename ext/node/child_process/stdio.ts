// The `stdio` option: what each of a child's descriptors is connected to.

import { codedError, invalidArgValue } from "../../base/errors.ts";
import { MAX_INT32 } from "../fs/arguments.ts";

/** Besides descriptors of the parent's. */
export const PIPE = -1;
export const IGNORE = -2;

/** A choice for each descriptor, and at least for the standard three. */
export function toChoices(stdio: unknown): any[] {
  if (["pipe", "overlapped", "ignore", "inherit"].includes(stdio as string)) return [stdio, stdio, stdio];
  if (!Array.isArray(stdio)) throw invalidArgValue("stdio", stdio);
  if (stdio.indexOf("ipc") !== stdio.lastIndexOf("ipc")) {
    throw codedError(Error, "ERR_IPC_ONE_PIPE", "Child process can have only one IPC pipe");
  }
  return Array.from({ length: Math.max(3, stdio.length) }, (_, fd) => stdio[fd] ?? (fd < 3 ? "pipe" : "ignore"));
}

export function toDescriptor(choice: any, index: number): number {
  if (choice === "pipe" || choice === "overlapped" || choice === "ipc") return PIPE;
  if (choice === "ignore") return IGNORE;
  if (choice === "inherit") return index;
  if (typeof choice === "string") {
    const message = `Asynchronous forks do not support Buffer, TypedArray, DataView or string input: '${choice}'`;
    throw codedError(TypeError, "ERR_INVALID_SYNC_FORK_INPUT", message);
  }
  const fd = choice.fd ?? choice._handle?.fd ?? choice;
  if (Number.isInteger(fd) && fd >= 0 && fd <= MAX_INT32) return fd;
  throw invalidArgValue("stdio", choice);
}
