// Deprecation warnings, `NODE_DEBUG` logs and call sites.

import { op_call_sites, op_is_promise } from "ext:ops";
import { invalidArgType } from "../../base/errors.ts";
import { validateBoolean, validateInteger, validateObject, validateString } from "../../base/validate.ts";
import { isBuiltinFile } from "../../event_loop/stack.ts";
import process from "../process.ts";
import { stdioHasColors, writeStdio } from "../process/stdio.ts";
import { formatList } from "./format.ts";

const warnedCodes = new Set<string>();

export function deprecate(fn: Function, message: string, code?: string, { modifyPrototype = true } = {}): Function {
  if (code !== undefined) validateString(code, "code");
  let warned = false;
  function deprecated(this: unknown, ...args: unknown[]): unknown {
    if (!warned && !process.noDeprecation) {
      warned = true;
      if (code === undefined || !warnedCodes.has(code)) process.emitWarning(message, "DeprecationWarning", code);
      if (code !== undefined) warnedCodes.add(code);
    }
    return new.target ? Reflect.construct(fn, args, new.target) : Reflect.apply(fn, this, args);
  }
  if (!modifyPrototype) return deprecated;
  if (fn.prototype) deprecated.prototype = fn.prototype;
  return Object.defineProperty(Object.setPrototypeOf(deprecated, fn), "length", { value: fn.length });
}

function isDebugged(section: string): boolean {
  const patterns = process.env.NODE_DEBUG?.split(",") ?? [];
  const source = (pattern: string) => pattern.split("*").map(RegExp.escape).join(".*");
  return patterns.some((pattern) => new RegExp(`^${source(pattern)}$`, "i").test(section));
}

export function debuglog(section: string, onFirstUse?: (log: Function) => void): Function {
  const enabled = isDebugged(section);
  const log = (...args: unknown[]) => {
    const callback = onFirstUse;
    onFirstUse = undefined;
    if (typeof callback === "function") callback(log);
    if (!enabled) return;
    writeStdio(2, `${section.toUpperCase()} ${process.pid}: ${formatList(args, { colors: stdioHasColors(2) })}\n`);
  };
  return Object.defineProperty(log, "enabled", { get: () => enabled, enumerable: true, configurable: true });
}

export const debug = debuglog;

/** The runtime's own frames are left out, so this many more are read than were asked for. */
const SPARE_FRAMES = 32;

export function getCallSites(count: unknown = 10, options?: unknown): object[] {
  if (options === undefined && typeof count === "object") [count, options] = [10, count];
  if (options !== undefined) {
    validateObject(options, "options");
    if ("sourceMap" in options && options.sourceMap !== undefined)
      validateBoolean(options.sourceMap, "options.sourceMap");
  }
  validateInteger(count, "frameCount", 1, 200);
  return op_call_sites(count + SPARE_FRAMES)
    .filter((site) => !isBuiltinFile(site.scriptName))
    .slice(0, count)
    .map((site) => ({ __proto__: null, ...site, column: site.columnNumber }));
}

export function markPromiseAsHandled(promise: unknown): void {
  if (!op_is_promise(promise)) throw invalidArgType("promise", "Promise", promise);
  Promise.prototype.then.call(promise, undefined, () => {});
}
