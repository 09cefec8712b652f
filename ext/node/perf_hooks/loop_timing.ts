// The times of this thread's event loop: `performance.nodeTiming` and `eventLoopUtilization`.

import { op_idle_time, op_now } from "ext:ops";
import { milestones } from "../../event_loop/loop.ts";
import { CONSTRUCT, MILESTONES, PerformanceEntry } from "../../web/performance/entries.ts";
import { utilizationOf, type Utilization } from "./utilization.ts";

export function eventLoopUtilization(first?: Utilization, second?: Utilization): Utilization {
  return utilizationOf(op_idle_time(), first, second);
}

/** A milestone is -1 until it is reached. Weft does not record `v8Start` or `environment`. */
class PerformanceNodeTiming extends PerformanceEntry {
  readonly nodeStart = 0;
  readonly v8Start = -1;
  readonly environment = -1;
  readonly bootstrapComplete = milestones.booted;

  override get duration(): number {
    return op_now();
  }

  get loopStart(): number {
    return op_idle_time()[0] || -1;
  }

  get loopExit(): number {
    return milestones.loopExit;
  }

  get idleTime(): number {
    return op_idle_time()[1];
  }

  override toJSON(): object {
    const reached = Object.fromEntries(MILESTONES.map((name) => [name, this[name]]));
    return { ...super.toJSON(), ...reached, idleTime: this.idleTime };
  }
}

export const nodeTiming = new PerformanceNodeTiming(CONSTRUCT, "node", "node", 0, 0);
