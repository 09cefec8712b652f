// The entries of the performance timeline.

import { op_now } from "ext:ops";
import { codedError, illegalConstructor, invalidArgValue, missingArgs } from "../../base/errors.ts";
import { validateNumber } from "../../base/validate.ts";
import { defineHidden, defineInterface, INSPECT, inspectAs, toDictionary } from "../webidl.ts";
import defer * as cloning from "../../clone/clone.ts";

export interface MarkOptions {
  startTime?: number;
  detail?: unknown;
}

/** The first argument of a constructor that programs may not call. */
export const CONSTRUCT = Symbol("construct");

/** The attributes of `performance.nodeTiming` that can stand for a mark. */
export const MILESTONES = [
  "nodeStart",
  "v8Start",
  "environment",
  "bootstrapComplete",
  "loopStart",
  "loopExit",
] as const;
export type Milestone = (typeof MILESTONES)[number];

export const isMilestone = (name: string): name is Milestone => MILESTONES.includes(name as Milestone);

export const cloneDetail = (detail: unknown): unknown =>
  detail === undefined || detail === null ? null : cloning.structuredClone(detail);

export function validateTimestamp(value: unknown, name: string): asserts value is number {
  validateNumber(value, name);
  if (value >= 0 && value < Infinity) return;
  throw codedError(TypeError, "ERR_PERFORMANCE_INVALID_TIMESTAMP", `${value} is not a valid timestamp`);
}

export class PerformanceEntry {
  #name: string;
  #entryType: string;
  #startTime: number;
  #duration: number;

  constructor(...fields: [key: symbol, name: string, entryType: string, startTime: number, duration: number]) {
    if (fields[0] !== CONSTRUCT) throw illegalConstructor();
    [, this.#name, this.#entryType, this.#startTime, this.#duration] = fields;
  }

  get name(): string {
    return this.#name;
  }

  get entryType(): string {
    return this.#entryType;
  }

  get startTime(): number {
    return this.#startTime;
  }

  get duration(): number {
    return this.#duration;
  }

  toJSON(): object {
    const { name, entryType, startTime, duration } = this;
    return { name, entryType, startTime, duration, ...("detail" in this && { detail: this.detail }) };
  }
}

export class PerformanceMark extends PerformanceEntry {
  #detail: unknown;

  constructor(name: string, options: MarkOptions | undefined = undefined) {
    if (arguments.length === 0) throw missingArgs("name");
    name = `${name}`;
    if (isMilestone(name)) throw invalidArgValue("name", name);
    const { detail, startTime = op_now() } = toDictionary(options, "options");
    validateTimestamp(startTime, "startTime");
    super(CONSTRUCT, name, "mark", startTime, 0);
    this.#detail = cloneDetail(detail);
  }

  get detail(): unknown {
    return this.#detail;
  }
}

export class PerformanceMeasure extends PerformanceEntry {
  #detail: unknown;

  constructor(...[key, name, startTime, duration, detail]: [symbol, string, number, number, unknown]) {
    super(key, name, "measure", startTime, duration);
    this.#detail = detail;
  }

  get detail(): unknown {
    return this.#detail;
  }
}

defineInterface(PerformanceEntry);
defineInterface(PerformanceMark);
defineInterface(PerformanceMeasure);
defineHidden(PerformanceEntry.prototype, INSPECT, function (this: PerformanceEntry, depth: number, options: object) {
  return Object.hasOwn(this, "constructor") ? this : inspectAs(this.constructor.name, this.toJSON(), depth, options);
});

/** The entries that match, in the order in which they started. */
export function select(entries: readonly PerformanceEntry[], name?: string, type?: string): PerformanceEntry[] {
  return entries
    .filter((entry) => (name === undefined || entry.name === name) && (type === undefined || entry.entryType === type))
    .toSorted((a, b) => a.startTime - b.startTime);
}
