// `weft:parallel`.

import { op_kernel } from "ext:ops";
import { invalidArgType } from "../base/errors.ts";
import { validateArray, validateFunction, validateInteger } from "../base/validate.ts";
import { checkOptions } from "./wait_options.ts";
import defer * as pools from "./pool.ts";
import defer * as recipes from "./pool/recipes.ts";

/** `reduce` always makes this many ranges, or one for each index if there are fewer. */
const RANGES = 256;

const NUMBERS = ["Int8", "Uint8", "Int16", "Uint16", "Int32", "Uint32", "Float32", "Float64"].map(
  (name) => `${name}Array`,
);
const SORTABLE = [...NUMBERS, "BigInt64Array", "BigUint64Array", "Uint8ClampedArray"];

const typeOf = Object.getOwnPropertyDescriptor(Object.getPrototypeOf(Uint8Array.prototype), Symbol.toStringTag)!.get!;

function kernel(name: "sort" | "sum" | "scan", array: ArrayBufferView, accepted: string[]): number {
  const type = typeOf.call(array);
  if (!accepted.includes(type)) throw invalidArgType("array", accepted, array);
  return op_kernel(name, array);
}

/** Runs the job on every worker. Fails only when all have stopped, so that none is still writing. */
async function onAllWorkers(
  job: string,
  length: number,
  body: unknown,
  args: unknown[],
  parts: number,
  detail: number,
) {
  const fn = recipes.numberOf(body, "body");
  const next = new BigInt64Array(new SharedArrayBuffer(8));
  const submit = async () =>
    pools.sharedClient.submit(recipes.job(job), [fn, args, next, length, detail], checkOptions(undefined));
  const outcomes = await Promise.allSettled(
    Array.from({ length: Math.min(parts, pools.sharedClient.settings.size) }, submit),
  );
  return outcomes.map((outcome) => {
    if (outcome.status === "rejected") throw outcome.reason;
    return outcome.value;
  });
}

async function forRange(length: number, body: unknown, args: unknown[] = []): Promise<void> {
  validateInteger(length, "length", 0);
  validateArray(args, "args");
  await onAllWorkers("forRange", length, body, args, length, pools.sharedClient.settings.size);
}

/** `combine` runs on the calling thread, from left to right. With a length of zero, the result is `body(0, 0)`. */
async function reduce<R>(
  length: number,
  body: unknown,
  combine: (left: R, right: R) => R,
  args: unknown[] = [],
): Promise<R> {
  validateInteger(length, "length", 0);
  validateFunction(combine, "combine");
  validateArray(args, "args");
  const ranges = Math.max(1, Math.min(length, RANGES));
  const results: R[] = [];
  for (const [index, result] of (await onAllWorkers("reduce", length, body, args, ranges, ranges)).flat())
    results[index] = result;
  return results.reduce((left, right) => combine(left, right));
}

export default {
  forRange,
  reduce,
  sort: <T extends ArrayBufferView>(array: T): T => (kernel("sort", array, SORTABLE), array),
  sum: (array: ArrayBufferView): number => kernel("sum", array, NUMBERS),
  scan: <T extends ArrayBufferView>(array: T): T => (kernel("scan", array, NUMBERS), array),
};
