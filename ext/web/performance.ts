// `performance`. Most programs only read its clock, so all else is deferred.

import { op_now, op_time_origin } from "ext:ops";
import { illegalConstructor, missingArgs } from "../base/errors.ts";
import { defineLazy } from "../base/lazy.ts";
import { validateObject } from "../base/validate.ts";
import { defineEventHandler, EventTarget } from "./event_target.ts";
import { defineInterface } from "./webidl.ts";
import type { MarkOptions, PerformanceEntry } from "./performance/entries.ts";
import type { MeasureOptions } from "./performance/timeline.ts";
import defer * as loopTiming from "../node/perf_hooks/loop_timing.ts";
import defer * as timing from "../node/perf_hooks/timerify.ts";
import defer * as resources from "./performance/resources.ts";
import defer * as timeline from "./performance/timeline.ts";

export class Performance extends EventTarget {
  constructor() {
    super();
    throw illegalConstructor();
  }

  now(): number {
    return op_now();
  }

  get timeOrigin(): number {
    return op_time_origin();
  }

  mark(name: string, options: MarkOptions | undefined = undefined): PerformanceEntry {
    if (arguments.length === 0) throw missingArgs("name");
    return timeline.mark(name, options);
  }

  measure(name: string, ...range: [startOrOptions?: string | MeasureOptions, end?: string]): PerformanceEntry {
    if (arguments.length === 0) throw missingArgs("name");
    return timeline.measure(`${name}`, ...range);
  }

  clearMarks(name: string | undefined = undefined): void {
    timeline.clear("mark", name);
  }

  clearMeasures(name: string | undefined = undefined): void {
    timeline.clear("measure", name);
  }

  markResourceTiming(...report: resources.Report): PerformanceEntry {
    validateObject(report[0], "timingInfo");
    return resources.mark(report);
  }

  clearResourceTimings(): void {
    resources.clear();
  }

  setResourceTimingBufferSize(maxSize: number): void {
    if (arguments.length === 0) throw missingArgs("maxSize");
    resources.setCapacity(maxSize);
  }

  getEntries(): PerformanceEntry[] {
    return timeline.find();
  }

  getEntriesByName(name: string, type: string | undefined = undefined): PerformanceEntry[] {
    if (arguments.length === 0) throw missingArgs("name");
    return timeline.find(`${name}`, type === undefined ? type : `${type}`);
  }

  getEntriesByType(type: string): PerformanceEntry[] {
    if (arguments.length === 0) throw missingArgs("type");
    return timeline.find(undefined, `${type}`);
  }

  toJSON(): object {
    const { nodeTiming, eventLoopUtilization } = loopTiming;
    return { nodeTiming, timeOrigin: op_time_origin(), eventLoopUtilization: eventLoopUtilization() };
  }
}

const { prototype } = Performance;
defineInterface(Performance, ["nodeTiming", "timeOrigin"]);
defineLazy(prototype, "nodeTiming", () => loopTiming.nodeTiming, false);
defineLazy(prototype, "eventLoopUtilization", () => loopTiming.eventLoopUtilization, false);
defineLazy(prototype, "timerify", () => timing.timerify, false);
defineEventHandler(prototype, "resourcetimingbufferfull");

export const performance = Reflect.construct(EventTarget, [], Performance) as Performance;
