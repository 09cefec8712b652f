// What a parent can learn of its worker's use of time and memory.

import { op_loop_result, op_worker_idle_time, op_worker_usage, type Usage } from "ext:ops";
import { codedError } from "../base/errors.ts";
import { validateNumber, validateObject } from "../base/validate.ts";
import { addSource, removeSource } from "../event_loop/loop.ts";
import { Hold } from "../event_loop/liveness.ts";
import type { WorkerThread } from "./thread.ts";
import defer * as utilization from "../node/perf_hooks/utilization.ts";

const notRunning = () => codedError(Error, "ERR_WORKER_NOT_RUNNING", "Worker instance not running");

export class WorkerStatistics {
  readonly performance: object;
  #thread: WorkerThread;
  /** What fails each question that has no answer yet. */
  #unanswered = new Set<() => void>();

  constructor(thread: WorkerThread, isOnline: () => boolean) {
    this.#thread = thread;
    this.performance = {
      eventLoopUtilization: (first?: never, second?: never) =>
        utilization.utilizationOf(isOnline() ? op_worker_idle_time(thread.id) : [0, 0], first, second),
    };
  }

  #ask(): Promise<Usage> {
    if (!this.#thread.hold.active) return Promise.reject(notRunning());
    return new Promise((resolve, reject) => {
      const hold = new Hold();
      const settle = (finish: () => void) => () => {
        this.#unanswered.delete(fail);
        removeSource(token);
        hold.active = false;
        finish();
      };
      const fail = settle(() => reject(notRunning()));
      const token = addSource(
        settle(() => resolve(op_loop_result() as Usage)),
        "threads",
      );
      hold.active = true;
      this.#unanswered.add(fail);
      op_worker_usage(this.#thread.id, token);
    });
  }

  cpuUsage(previous?: NodeJS.CpuUsage): Promise<NodeJS.CpuUsage> {
    if (previous) {
      validateObject(previous, "prev");
      validateNumber(previous.user, "prev.user", 0, Number.MAX_SAFE_INTEGER);
      validateNumber(previous.system, "prev.system", 0, Number.MAX_SAFE_INTEGER);
    }
    return this.#ask().then(({ user, system }) => ({
      user: user - (previous?.user ?? 0),
      system: system - (previous?.system ?? 0),
    }));
  }

  async heapStatistics(): Promise<object> {
    const statistics = Object.fromEntries((await this.#ask()).heap);
    return { ...statistics, does_zap_garbage: Boolean(statistics.does_zap_garbage) };
  }

  end(): void {
    for (const fail of this.#unanswered) fail();
  }
}
