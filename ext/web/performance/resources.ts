// Resource Timing: the entries that an HTTP client, such as undici, reports for its requests.

import { setImmediate } from "../../event_loop/immediates.ts";
import { Event } from "../event.ts";
import { performance } from "../performance.ts";
import { defineInterface } from "../webidl.ts";
import { CONSTRUCT, PerformanceEntry } from "./entries.ts";
import * as timeline from "./timeline.ts";

/** The Fetch standard's "fetch timing info", with its fields in camel case. */
export type TimingInfo = Record<string, any>;

export type Report = [
  timing: TimingInfo,
  url: string,
  initiatorType: string,
  global: unknown,
  cacheMode: string,
  bodyInfo?: unknown,
  responseStatus?: number,
  deliveryType?: string,
];

/** What the standard counts for a response's header, whatever its real size. */
const HEADER_SIZE = 300;

function attributesOf([timing, , initiatorType, , cacheMode, , responseStatus, deliveryType = ""]: Report) {
  const connection = timing.finalConnectionTimingInfo;
  return {
    initiatorType,
    nextHopProtocol: connection?.ALPNNegotiatedProtocol,
    workerStart: timing.finalServiceWorkerStartTime,
    redirectStart: timing.redirectStartTime,
    redirectEnd: timing.redirectEndTime,
    fetchStart: timing.postRedirectStartTime,
    domainLookupStart: connection?.domainLookupStartTime,
    domainLookupEnd: connection?.domainLookupEndTime,
    connectStart: connection?.connectionStartTime,
    connectEnd: connection?.connectionEndTime,
    secureConnectionStart: connection?.secureConnectionStartTime,
    requestStart: timing.finalNetworkRequestStartTime,
    responseStart: timing.finalNetworkResponseStartTime,
    responseEnd: timing.endTime,
    transferSize: cacheMode === "local" ? 0 : HEADER_SIZE + (cacheMode === "validated" ? 0 : timing.encodedBodySize),
    encodedBodySize: timing.encodedBodySize,
    decodedBodySize: timing.decodedBodySize,
    deliveryType,
    responseStatus,
  };
}

export class PerformanceResourceTiming extends PerformanceEntry {
  #attributes: Record<string, unknown>;

  constructor(...[key, report]: [symbol, Report]) {
    const [timing, url] = report ?? [{}];
    super(key, url, "resource", timing.startTime, timing.endTime - timing.startTime);
    this.#attributes = attributesOf(report);
  }

  override toJSON(): object {
    return { ...super.toJSON(), ...this.#attributes };
  }

  static {
    for (const name of Object.keys(attributesOf([{}, "", "", undefined, ""]))) {
      Object.defineProperty(this.prototype, name, {
        get(this: PerformanceResourceTiming) {
          return this.#attributes[name];
        },
        configurable: true,
      });
    }
  }
}

defineInterface(PerformanceResourceTiming);

let capacity = 250;
let held = 0;
/** The entries that found the buffer full. A listener may yet make room for them. */
const overflow: PerformanceEntry[] = [];

function keep(entry: PerformanceEntry): void {
  held++;
  timeline.store("resource", entry);
}

/** Asks for room for as long as that helps, and drops the rest. */
function placeOverflow(): void {
  for (let before = Infinity; overflow.length > 0 && overflow.length < before;) {
    before = overflow.length;
    if (held >= capacity) performance.dispatchEvent(new Event("resourcetimingbufferfull"));
    overflow.splice(0, capacity - held).forEach(keep);
  }
  overflow.length = 0;
}

export function mark(report: Report): PerformanceEntry {
  const entry = new PerformanceResourceTiming(CONSTRUCT, report);
  timeline.announce("resource", entry);
  if (held < capacity && overflow.length === 0) keep(entry);
  else if (overflow.push(entry) === 1) setImmediate(placeOverflow);
  return entry;
}

export function clear(): void {
  held = 0;
  timeline.clear("resource", undefined);
}

/** Entries beyond a smaller size stay. */
export function setCapacity(size: number): void {
  capacity = size >>> 0;
}
