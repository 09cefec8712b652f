// How busy an event loop has been, be it this thread's or a worker's.

import { op_now } from "ext:ops";

export interface Utilization {
  idle: number;
  active: number;
  utilization: number;
}

/**
 * From what `op_idle_time` gives for a thread: its utilization since the loop started, since `first`,
 * or between `second` and the later `first`.
 */
export function utilizationOf(times: [number, number], first?: Utilization, second?: Utilization): Utilization {
  const [loopStart, idleTime] = times;
  if (loopStart <= 0) return { idle: 0, active: 0, utilization: 0 };
  const later = second ? first! : { idle: idleTime, active: op_now() - loopStart - idleTime };
  const earlier = second ?? first;
  const idle = later.idle - (earlier?.idle ?? 0);
  const active = later.active - (earlier?.active ?? 0);
  return { idle, active, utilization: active / (idle + active) };
}
