// The many ways to call `connect` and `listen`.

import type { Options } from "../stream/side.ts";

export type Arguments = [options: Options, callback: ((...args: any[]) => void) | null];

/** A string that is not a number is the path of a Unix socket. */
export const isPath = (value: unknown): value is string => typeof value === "string" && !(Number(value) >= 0);

/** From `(options)`, `(path)` or `(port, host)`, each with a callback or without. */
export function normalizeArguments(args: readonly unknown[]): Arguments {
  if (args.length === 0) return [{}, null];
  const [first, second] = args;
  const last = args.at(-1);
  const callback = typeof last === "function" ? (last as Arguments[1]) : null;
  if (typeof first === "object" && first !== null) return [first, callback];
  if (isPath(first)) return [{ path: first }, callback];
  return [typeof second === "string" ? { port: first, host: second } : { port: first }, callback];
}
