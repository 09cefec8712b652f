// Where a receiving thread finds the types of the platform objects in a message.

import type { PlatformType } from "../base/platform_object.ts";
import defer * as histogram from "../node/perf_hooks/histogram.ts";
import defer * as domException from "../web/dom_exception.ts";

const TYPES: Record<string, () => PlatformType> = {
  DOMException: () => domException.domExceptionType,
  Histogram: () => histogram.histogramType,
};

export const platformType = (name: string): PlatformType => TYPES[name]();
