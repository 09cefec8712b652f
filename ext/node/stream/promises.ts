// `node:stream/promises`.

import { validateBoolean } from "../../base/validate.ts";
import { finished as whenFinished } from "./finished.ts";
import defer * as pipelines from "./pipeline.ts";
import type { Options } from "./side.ts";
import { isIterable, isNodeStream, isWebPair, isWebSide } from "./status.ts";

function isOptions(value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  return !isNodeStream(value) && !isIterable(value) && !isWebSide(value) && !isWebPair(value);
}

function pipeline(...stages: unknown[]): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const options = isOptions(stages.at(-1)) ? (stages.pop() as Options) : {};
    pipelines.runPipeline(stages, options, (error, value) => (error ? reject(error) : resolve(value)));
  });
}

function finished(stream: unknown, options?: Options | null): Promise<void> {
  const cleanup = options?.cleanup ?? false;
  validateBoolean(cleanup, "cleanup");
  return new Promise((resolve, reject) => {
    const unwatch = whenFinished(stream, options, (error) => {
      if (cleanup) unwatch();
      if (error) reject(error);
      else resolve();
    });
  });
}

export default { finished, pipeline };
