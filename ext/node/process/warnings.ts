// `process.emitWarning`, and the listener that prints warnings.

import { invalidArgType } from "../../base/errors.ts";
import { validateString } from "../../base/validate.ts";
import { thisThread } from "../../event_loop/thread.ts";
import { nextTick } from "../../event_loop/ticks.ts";
import { flags } from "../../event_loop/flags.ts";
import process from "../process.ts";
import defer * as output from "./stdio.ts";

type Warning = Error & { code?: string; detail?: unknown };

let hinted = false;

function create(message: string, rest: unknown[]): Warning {
  const [first] = rest;
  const options = typeof first === "object" && first !== null && !Array.isArray(first) ? (first as any) : undefined;
  const ctor = options?.ctor ?? rest.find((argument) => typeof argument === "function");
  const [type, code] = options
    ? [options.type || undefined, options.code]
    : rest.map((it) => (it === ctor ? undefined : it));
  if (type !== undefined) validateString(type, "type");
  if (code !== undefined) validateString(code, "code");
  const warning: Warning = new Error(message);
  warning.name = type || "Warning";
  if (code !== undefined) warning.code = code;
  if (typeof options?.detail === "string") warning.detail = options.detail;
  Error.captureStackTrace(warning, ctor ?? create);
  return warning;
}

export function emitWarning(reason: unknown, ...rest: unknown[]): void {
  const warning = typeof reason === "string" ? create(reason, rest) : reason;
  if (!(warning instanceof Error)) throw invalidArgType("warning", ["Error", "string"], reason);
  const isDeprecation = warning.name === "DeprecationWarning";
  if (isDeprecation && (process.noDeprecation ?? flags.noDeprecation)) return;
  nextTick(() => {
    if (isDeprecation && process.throwDeprecation) throw warning;
    process.emit("warning", warning);
  });
}

export function onWarning(warning: unknown): void {
  if (flags.noWarnings || thisThread.isEmbedded || !(warning instanceof Error)) return;
  const { code, detail, name, stack } = warning as Warning;
  const isDeprecation = name === "DeprecationWarning";
  if (isDeprecation && process.noDeprecation) return;
  const trace = flags.traceWarnings || (isDeprecation && process.traceDeprecation);
  const summary = typeof warning.toString === "function" ? warning : Error.prototype.toString.call(warning);
  const lines = [`(weft:${process.pid}) ${code ? `[${code}] ` : ""}${trace && stack ? stack : summary}`];
  if (typeof detail === "string") lines.push(detail);
  if (!trace && !hinted) lines.push("(Use `weft --trace-warnings ...` to show where the warning was created)");
  hinted ||= !trace;
  output.writeStdio(2, `${lines.join("\n")}\n`);
}
