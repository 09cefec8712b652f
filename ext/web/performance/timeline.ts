// This thread's timeline, and User Timing: its marks and measures.

import { op_now } from "ext:ops";
import { codedError, invalidArgValue } from "../../base/errors.ts";
import {
  cloneDetail,
  CONSTRUCT,
  isMilestone,
  PerformanceMark,
  PerformanceMeasure,
  select,
  validateTimestamp,
  type MarkOptions,
  type PerformanceEntry,
} from "./entries.ts";
import defer * as loopTiming from "../../node/perf_hooks/loop_timing.ts";
import defer * as exceptions from "../dom_exception.ts";

export interface MeasureOptions {
  start?: string | number;
  end?: string | number;
  duration?: number;
  detail?: unknown;
}

/** By type, then by name. */
const buffers = {
  mark: new Map<string, PerformanceEntry[]>(),
  measure: new Map<string, PerformanceEntry[]>(),
  resource: new Map<string, PerformanceEntry[]>(),
};
type Buffered = keyof typeof buffers;

/** Each observer's way in, by the type of entry that it wants. */
export const observers = {
  function: new Set<(entry: PerformanceEntry) => void>(),
  mark: new Set<(entry: PerformanceEntry) => void>(),
  measure: new Set<(entry: PerformanceEntry) => void>(),
  resource: new Set<(entry: PerformanceEntry) => void>(),
};

export function store(type: Buffered, entry: PerformanceEntry): void {
  const named = buffers[type].get(entry.name);
  if (named === undefined) buffers[type].set(entry.name, [entry]);
  else named.push(entry);
}

export function announce(type: Buffered, entry: PerformanceEntry): void {
  for (const enqueue of observers[type]) enqueue(entry);
}

function record(type: Buffered, entry: PerformanceEntry): PerformanceEntry {
  store(type, entry);
  announce(type, entry);
  return entry;
}

export function find(name?: string, type?: string): PerformanceEntry[] {
  const candidates = Object.entries(buffers)
    .filter(([buffered]) => type === undefined || type === buffered)
    .flatMap(([, buffer]) => (name === undefined ? [...buffer.values()].flat() : (buffer.get(name) ?? [])));
  return select(candidates);
}

export function clear(type: Buffered, name: string | undefined): void {
  if (name === undefined) return buffers[type].clear();
  name = `${name}`;
  if (type === "mark" && isMilestone(name)) throw invalidArgValue("name", name);
  buffers[type].delete(name);
}

export function mark(name: string, options: MarkOptions | undefined): PerformanceEntry {
  return record("mark", new PerformanceMark(name, options));
}

function timeOf(markOrTime: string | number): number {
  if (typeof markOrTime === "number") {
    validateTimestamp(markOrTime, "mark");
    return markOrTime;
  }
  const name = `${markOrTime}`;
  const time = isMilestone(name) ? loopTiming.nodeTiming[name] : buffers.mark.get(name)?.at(-1)?.startTime;
  if (time !== undefined) return time;
  throw new exceptions.DOMException(`The "${name}" performance mark has not been set`, "SyntaxError");
}

function toRange(startOrOptions: string | MeasureOptions | undefined, endMark: string | undefined): MeasureOptions {
  if (typeof startOrOptions !== "object") return { start: startOrOptions, end: endMark };
  const { start, end, duration, detail } = startOrOptions ?? {};
  if (start === undefined && end === undefined) return { end: endMark, detail };
  const invalid = (why: string) => codedError(TypeError, "ERR_PERFORMANCE_MEASURE_INVALID_OPTIONS", why);
  if (endMark !== undefined) throw invalid("endMark must not be specified");
  if (start !== undefined && end !== undefined && duration !== undefined) {
    throw invalid("Must not have options.start, options.end, and options.duration specified");
  }
  return { start, end, duration, detail };
}

export function measure(name: string, startOrOptions?: string | MeasureOptions, endMark?: string): PerformanceEntry {
  const range = toRange(startOrOptions, endMark);
  let start = range.start === undefined ? undefined : timeOf(range.start);
  const end = range.end === undefined ? undefined : timeOf(range.end);
  const duration = range.duration === undefined ? (end ?? op_now()) - (start ??= 0) : timeOf(range.duration);
  start ??= end! - duration;
  return record("measure", new PerformanceMeasure(CONSTRUCT, name, start, duration, cloneDetail(range.detail)));
}
