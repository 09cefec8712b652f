// How a task can end, as `Ending` in `task.rs`, and the error for each way but the first.

import { op_pool_hot_ops } from "ext:ops";
import { codedError } from "../../base/errors.ts";
import { timeoutError } from "../wait_options.ts";
import defer * as portable from "../../workers/portable_error.ts";
import type { PortableError } from "../../workers/portable_error.ts";

export const ops = op_pool_hot_ops();

/** With the value. */
export const RETURNED = 0;
/** With a `PortableError`. */
export const THREW = 1;
export const ABORTED = 2;
export const TIMED_OUT = 3;
/** With the `PortableError` that nothing in the worker caught. */
const CRASHED = 4;
/** With the exit code. */
const EXITED = 5;

export function errorOf(ending: number, message: unknown, signal: AbortSignal | undefined): unknown {
  if (ending === THREW) return portable.restoreError(message as PortableError);
  if (ending === ABORTED) return signal?.reason;
  if (ending === TIMED_OUT) return timeoutError();
  if (ending === CRASHED) {
    const cause = portable.restoreError(message as PortableError);
    return codedError(Error, "ERR_POOL_WORKER_DIED", "The task's worker died of an uncaught error", { cause });
  }
  if (ending === EXITED) {
    const error = codedError(Error, "ERR_POOL_WORKER_DIED", `The task's worker exited with code ${message}`);
    return Object.assign(error, { exitCode: message });
  }
  return codedError(
    Error,
    "ERR_WORKER_OUT_OF_MEMORY",
    "The task's worker reached its memory limit: JS heap out of memory",
  );
}
