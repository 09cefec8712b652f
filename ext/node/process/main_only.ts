// The parts of `process` that act on the whole process, which a worker may not use.

import { op_env_get } from "ext:ops";
import { codedError } from "../../base/errors.ts";
import { thisThread } from "../../event_loop/thread.ts";

export function refuseInWorker(what: string): void {
  if (thisThread.isMain) return;
  throw codedError(TypeError, "ERR_WORKER_UNSUPPORTED_OPERATION", `${what} is not supported in workers`);
}

const DISABLED = { get: () => (thisThread.isMain ? undefined : true) };

/** A method that calls `body` on the main thread. In a worker it throws, and says that it is `disabled`. */
export function mainOnly(name: string, body?: (...args: unknown[]) => unknown): (...args: unknown[]) => unknown {
  const method = (...args: unknown[]) => {
    refuseInWorker(`process.${name}()`);
    return body?.(...args);
  };
  return Object.defineProperty(method, "disabled", DISABLED);
}

/** If the process was started with a channel to its parent, a worker's use of that fails by name. */
export function fenceOffChannel(process: object): void {
  if (op_env_get("NODE_CHANNEL_FD") === null) return;
  Object.assign(process, { send: mainOnly("send"), disconnect: mainOnly("disconnect") });
  for (const name of ["channel", "connected"]) {
    Object.defineProperty(process, name, { get: () => refuseInWorker(`process.${name}`), configurable: true });
  }
}
