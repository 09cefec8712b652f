// Telling the user of errors that nobody caught, and of rejections that nobody handled.

import { op_is_native_error } from "ext:ops";
import { isBuiltinFile } from "../../event_loop/stack.ts";
import { supervisor } from "../../event_loop/supervisor.ts";
import { thisThread } from "../../event_loop/thread.ts";
import defer * as sites from "../../loader/sites.ts";
import { flags } from "../../event_loop/flags.ts";
import defer * as inspection from "../util/inspect.ts";
import { emitOutput, stdioHasColors } from "./stdio.ts";

/** How much of a long line, such as a minified one, is shown on each side of the error. */
const CONTEXT = 200;

function print(text: string): void {
  if (thisThread.isEmbedded) return;
  try {
    emitOutput(2, `${text}\n`);
  } catch {
    // There is nowhere left to report to.
  }
}

/** The program's line that `error` came from, with carets under the place. */
function excerpt(error: unknown): string {
  const site = op_is_native_error(error) ? sites.throwSite(error) : undefined;
  if (typeof site?.file !== "string" || isBuiltinFile(site.file)) return "";
  const from = Math.max(0, site.start - CONTEXT);
  const source = site.source.slice(from, site.start + CONTEXT);
  return `${sites.showSite({ ...site, source, start: site.start - from, end: site.end - from })}\n`;
}

function describe(value: unknown): string {
  try {
    return inspection.inspect(value, { colors: stdioHasColors(2), customInspect: false, depth: 5 });
  } catch {
    return "[a value that throws when it is inspected]";
  }
}

export function printFatal(error: unknown): void {
  print(`${excerpt(error)}${op_is_native_error(error) ? "" : "Uncaught "}${describe(error)}`);
}

export function printWarning(text: string): void {
  if (!flags.noWarnings) print(`Warning: ${text}`);
}

const ids = new WeakMap<Promise<unknown>, number>();
let lastId = 0;

const hasStack = (reason: unknown): reason is Error =>
  typeof reason === "object" && reason !== null && Object.hasOwn(reason, "stack");

const quote = (reason: unknown): string => (typeof reason === "string" ? reason : describe(reason));

function raise(reason: unknown): void {
  if (!hasStack(reason)) {
    const message =
      "This error originated either by throwing inside of an async function without a catch block, or by rejecting " +
      `a promise which was not handled with .catch(). The promise rejected with the reason "${quote(reason)}".`;
    reason = Object.assign(new Error(message), { name: "UnhandledPromiseRejection", code: "ERR_UNHANDLED_REJECTION" });
  }
  supervisor.uncaught(reason, "unhandledRejection");
}

export function unhandledRejection(process: NodeJS.Process, reason: unknown, promise: Promise<unknown>): void {
  const mode = flags.unhandledRejections ?? "throw";
  ids.set(promise, ++lastId);
  if (mode === "strict") raise(reason);
  const handled = process.emit("unhandledRejection", reason, promise);
  if (mode === "throw" && !handled) raise(reason);
  if (mode === "warn" || (mode === "strict" && !handled)) {
    const type = "UnhandledPromiseRejectionWarning";
    process.emitWarning(hasStack(reason) ? String(reason.stack) : quote(reason), type);
    process.emitWarning(`Unhandled promise rejection. (rejection id: ${ids.get(promise)})`, type);
  }
}

export function rejectionHandled(process: NodeJS.Process, promise: Promise<unknown>): void {
  if (process.emit("rejectionHandled", promise)) return;
  const message = `Promise rejection was handled asynchronously (rejection id: ${ids.get(promise)})`;
  process.emitWarning(message, "PromiseRejectionHandledWarning");
}
