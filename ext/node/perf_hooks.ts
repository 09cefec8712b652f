// `node:perf_hooks`.

import { lacking } from "../base/errors.ts";
import { defineLazy } from "../base/lazy.ts";
import { Performance, performance } from "../web/performance.ts";
import type { HistogramOptions } from "./perf_hooks/histogram.ts";
import defer * as entries from "../web/performance/entries.ts";
import defer * as observer from "../web/performance/observer.ts";
import defer * as resources from "../web/performance/resources.ts";
import defer * as histogram from "./perf_hooks/histogram.ts";
import defer * as loopTiming from "./perf_hooks/loop_timing.ts";
import defer * as timing from "./perf_hooks/timerify.ts";

const perfHooks = {
  Performance,
  performance,
  createHistogram: (options: HistogramOptions = {}) => histogram.createHistogram(options),
  monitorEventLoopDelay: (options: { resolution?: number } = {}) => histogram.monitorEventLoopDelay(options),
  ...lacking("perf_hooks", "createSlidingWindowHistogram", "importHistogram"),
  constants: Object.freeze({
    NODE_PERFORMANCE_GC_MINOR: 1,
    NODE_PERFORMANCE_GC_MINOR_MARK_SWEEP: 2,
    NODE_PERFORMANCE_GC_MAJOR: 4,
    NODE_PERFORMANCE_GC_INCREMENTAL: 8,
    NODE_PERFORMANCE_GC_WEAKCB: 16,
    NODE_PERFORMANCE_GC_FLAGS_NO: 0,
    NODE_PERFORMANCE_GC_FLAGS_CONSTRUCT_RETAINED: 2,
    NODE_PERFORMANCE_GC_FLAGS_FORCED: 4,
    NODE_PERFORMANCE_GC_FLAGS_SYNCHRONOUS_PHANTOM_PROCESSING: 8,
    NODE_PERFORMANCE_GC_FLAGS_ALL_AVAILABLE_GARBAGE: 16,
    NODE_PERFORMANCE_GC_FLAGS_ALL_EXTERNAL_MEMORY: 32,
    NODE_PERFORMANCE_GC_FLAGS_SCHEDULE_IDLE: 64,
  }),
};

for (const name of ["PerformanceEntry", "PerformanceMark", "PerformanceMeasure"] as const) {
  defineLazy(perfHooks, name, () => entries[name]);
}
for (const name of ["PerformanceObserver", "PerformanceObserverEntryList"] as const) {
  defineLazy(perfHooks, name, () => observer[name]);
}
defineLazy(perfHooks, "PerformanceResourceTiming", () => resources.PerformanceResourceTiming);
defineLazy(perfHooks, "eventLoopUtilization", () => loopTiming.eventLoopUtilization);
defineLazy(perfHooks, "timerify", () => timing.timerify);

export default perfHooks;
