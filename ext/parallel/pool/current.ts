// The task whose code is running, which the async context follows. Only one that can be cancelled is there.

import { getAsyncContext } from "../../event_loop/async_context.ts";

export interface RunningTask {
  /** `ABORTED` or `TIMED_OUT` once it has been, and zero until then. */
  abortion(): number;
  /** What to let go of if the task's code is interrupted. */
  holdings: Map<unknown, () => void>;
}

const TASK = Symbol("task");

/** `interrupt.rs` reads the serial. `AsyncLocalStorage` copies both entries into the contexts that it derives. */
export const contextOf = (task: RunningTask, serial: number): Map<unknown, unknown> =>
  new Map<unknown, unknown>().set(0, serial).set(TASK, task);

export const currentTask = (): RunningTask | undefined =>
  (getAsyncContext() as Map<unknown, RunningTask> | undefined)?.get(TASK);
