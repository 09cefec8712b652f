// Histograms. The counts are in Rust, and a clone shares them with its original, on any thread.

import { op_histogram_create, op_histogram_read, op_histogram_update, op_now } from "ext:ops";
import { illegalConstructor, invalidArgType, invalidArgValue, lacking, outOfRange } from "../../base/errors.ts";
import { markPlatformObject, type PlatformType } from "../../base/platform_object.ts";
import { validateInteger, validateNumber, validateObject } from "../../base/validate.ts";
import { setInterval, type Timeout } from "../../event_loop/timers.ts";
import { CONSTRUCT } from "../../web/performance/entries.ts";
import { defineHidden, INSPECT, inspectAs } from "../../web/webidl.ts";

export interface HistogramOptions {
  lowest?: number | bigint;
  highest?: number | bigint;
  figures?: number;
}

// As in mod.rs.
const Statistic = { count: 0, min: 1, max: 2, exceeds: 3, mean: 4, stddev: 5, percentile: 6, percentiles: 7 };
const Update = { record: 0, add: 1, reset: 2 };

const MAX_VALUE = 2n ** 63n - 1n;

/** `owner` keeps the counts alive, and holds their id. */
interface Handle {
  owner: SharedArrayBuffer;
  id: number;
}

const handles = new WeakMap<Histogram, Handle>();

function idOf(histogram: Histogram): number {
  const handle = handles.get(histogram);
  if (handle === undefined) throw invalidArgType("this", "Histogram", histogram);
  return handle.id;
}

const read = (histogram: Histogram, statistic: number, percentile = 0) =>
  op_histogram_read(idOf(histogram), statistic, percentile);

function validateValue(value: unknown, name: string, min: number): asserts value is number | bigint {
  if (typeof value !== "bigint") validateInteger(value, name, min);
  else if (value < min || value > MAX_VALUE) throw outOfRange(name, `>= ${min} && <= ${MAX_VALUE}`, value);
}

const nanosecondsSince = (start: number, now: number): number => Math.round((now - start) * 1e6);

class Histogram {
  constructor(key: symbol, owner: SharedArrayBuffer) {
    if (key !== CONSTRUCT) throw illegalConstructor();
    handles.set(this, { owner, id: new Float64Array(owner)[0] });
    markPlatformObject(this, histogramType);
  }

  get count(): number {
    return Number(this.countBigInt);
  }

  get countBigInt(): bigint {
    return read(this, Statistic.count);
  }

  get min(): number {
    return Number(this.minBigInt);
  }

  get minBigInt(): bigint {
    return read(this, Statistic.min);
  }

  get max(): number {
    return Number(this.maxBigInt);
  }

  get maxBigInt(): bigint {
    return read(this, Statistic.max);
  }

  get exceeds(): number {
    return Number(this.exceedsBigInt);
  }

  get exceedsBigInt(): bigint {
    return read(this, Statistic.exceeds);
  }

  get mean(): number {
    return read(this, Statistic.mean);
  }

  get stddev(): number {
    return read(this, Statistic.stddev);
  }

  get percentiles(): Map<number, number> {
    return new Map(Array.from(this.percentilesBigInt, ([percentile, value]) => [percentile, Number(value)]));
  }

  get percentilesBigInt(): Map<number, bigint> {
    return read(this, Statistic.percentiles);
  }

  percentile(percentile: number): number {
    return Number(this.percentileBigInt(percentile));
  }

  percentileBigInt(percentile: number): bigint {
    validateNumber(percentile, "percentile");
    if (!(percentile > 0 && percentile <= 100)) throw outOfRange("percentile", "> 0 && <= 100", percentile);
    return read(this, Statistic.percentile, percentile);
  }

  reset(): void {
    op_histogram_update(idOf(this), Update.reset, 0);
  }

  toJSON(): object {
    const { count, min, max, mean, exceeds, stddev, percentiles } = this;
    return { count, min, max, mean, exceeds, stddev, percentiles: Object.fromEntries(percentiles) };
  }

  [INSPECT](depth: number | null, options: object): unknown {
    if ((depth !== null && depth < 0) || !handles.has(this)) return this;
    const { min, max, mean, exceeds, stddev, count, percentiles } = this;
    return inspectAs("Histogram", { min, max, mean, exceeds, stddev, count, percentiles }, depth, options);
  }
}

export class RecordableHistogram extends Histogram {
  #lastDelta: number | undefined;

  record(value: number | bigint): void {
    validateValue(value, "val", 0);
    op_histogram_update(idOf(this), Update.record, value);
  }

  recordDelta(): void {
    const now = op_now();
    if (this.#lastDelta !== undefined) this.record(nanosecondsSince(this.#lastDelta, now));
    this.#lastDelta = now;
  }

  add(other: RecordableHistogram): void {
    if (!(other instanceof RecordableHistogram)) throw invalidArgType("other", "RecordableHistogram", other);
    op_histogram_update(idOf(this), Update.add, idOf(other));
  }

  override reset(): void {
    super.reset();
    this.#lastDelta = undefined;
  }
}

/** Samples the time between the ticks of a timer. */
class ELDHistogram extends Histogram {
  #resolution: number;
  #timer: Timeout | undefined;

  constructor(key: symbol, owner: SharedArrayBuffer, resolution: number) {
    super(key, owner);
    this.#resolution = resolution;
  }

  enable(): boolean {
    if (this.#timer !== undefined) return false;
    let last: number | undefined;
    this.#timer = setInterval(() => {
      const now = op_now();
      if (last !== undefined) op_histogram_update(idOf(this), Update.record, nanosecondsSince(last, now));
      last = now;
    }, this.#resolution).unref();
    return true;
  }

  disable(): boolean {
    const timer = this.#timer?.close();
    this.#timer = undefined;
    return timer !== undefined;
  }

  [Symbol.dispose](): void {
    this.disable();
  }
}

const ABSENT_METHODS = `burnRate ccdf cdf cliffsD cohensD countAt diff export ksTest linearBuckets logBuckets
  mannWhitneyTest meanCI percentileCI percentilesAt qrde recordCorrected snapshot subtract welchTest`;
const ABSENT_ATTRIBUTES = "ewmaErrorRate ewmaMean ewmaStddev kurtosis resetCount skewness";
for (const [name, method] of Object.entries(lacking("histogram", ...ABSENT_METHODS.split(/\s+/)))) {
  defineHidden(Histogram.prototype, name, method);
}
for (const [name, get] of Object.entries(lacking("histogram", ...ABSENT_ATTRIBUTES.split(" ")))) {
  Object.defineProperty(Histogram.prototype, name, { get });
}

export function createHistogram(options: HistogramOptions): RecordableHistogram {
  validateObject(options, "options");
  const { lowest = 1, highest = Number.MAX_SAFE_INTEGER, figures = 3 } = options;
  validateValue(lowest, "options.lowest", 1);
  validateValue(highest, "options.highest", 1);
  if (highest < 2n * BigInt(lowest)) throw outOfRange("options.highest", `>= ${2n * BigInt(lowest)}`, highest);
  validateInteger(figures, "options.figures", 1, 5);
  const owner = op_histogram_create(BigInt(lowest), BigInt(highest), figures);
  if (owner === null)
    throw invalidArgValue("options.lowest", lowest, `is too large for ${figures} figures`, RangeError);
  return new RecordableHistogram(CONSTRUCT, owner);
}

export function monitorEventLoopDelay(options: { resolution?: number }): ELDHistogram {
  validateObject(options, "options");
  const { resolution = 10 } = options;
  validateInteger(resolution, "options.resolution", 1);
  return new ELDHistogram(CONSTRUCT, op_histogram_create(1000n, MAX_VALUE, 3)!, resolution);
}

export const histogramType: PlatformType<Histogram, { owner: SharedArrayBuffer; recordable: boolean }> = {
  name: "Histogram",
  clone: (histogram) => ({
    owner: handles.get(histogram)!.owner,
    recordable: histogram instanceof RecordableHistogram,
  }),
  revive: ({ owner, recordable }) => new (recordable ? RecordableHistogram : Histogram)(CONSTRUCT, owner),
};
