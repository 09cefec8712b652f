// How a thread ends: `beforeExit`, `exit`, and errors that nobody caught.

import { op_exit } from "ext:ops";
import { codedError, invalidArgType } from "../../base/errors.ts";
import { hot } from "../../base/hot.ts";
import { validateInteger } from "../../base/validate.ts";
import { probes } from "../../event_loop/probes.ts";
import { supervisor } from "../../event_loop/supervisor.ts";
import { guard } from "../../event_loop/ticks.ts";
import { unsettledAwait } from "../../loader/entry.ts";
import defer * as report from "./report.ts";

const UNSETTLED_AWAIT = 13;
const HANDLER_MISSING = 6;
const HANDLER_FAILED = 7;

/** Test runners and tracers replace these undocumented members, and expect the runtime to call theirs. */
type Process = NodeJS.Process & {
  _exiting?: boolean;
  _fatalException?(error: unknown, fromPromise: boolean): boolean;
  reallyExit?(code: number): never;
};
type Origin = "uncaughtException" | "unhandledRejection";

/** Where a fatal error goes. A worker sends it to its parent instead. */
export const fatal = { report: (error: unknown): void => report.printFatal(error), handlerFailedCode: HANDLER_FAILED };

let exitCode: number | undefined;
let capture: ((error: unknown) => void) | null = null;

function reallyExit(code: number): never {
  probes.step?.(code === 0 ? "exits" : `exits with code ${code}`);
  op_exit(code);
  // V8 acts on the termination at the next loop edge or call.
  for (;;);
}

function setExitCode(code: unknown): void {
  if (code !== undefined && code !== null) {
    if (typeof code === "string" && code !== "" && !Number.isNaN(Number(code))) code = Number(code);
    if (typeof code !== "number") throw invalidArgType("code", "number", code);
    validateInteger(code, "code");
  }
  exitCode = (code as number | null) ?? undefined;
}

function emitExit(process: Process): void {
  if (process._exiting) return;
  process._exiting = true;
  process.emit("exit", exitCode ?? 0);
}

function isHandled(process: Process, error: unknown, origin: Origin): boolean {
  const emit = (process as NodeJS.EventEmitter).emit.bind(process);
  emit("uncaughtExceptionMonitor", error, origin);
  if (capture === null) return emit("uncaughtException", error, origin);
  capture(error);
  return true;
}

function uncaught(process: Process, error: unknown, origin: Origin): void {
  if (typeof process._fatalException !== "function") {
    report.printFatal(error);
    reallyExit(HANDLER_MISSING);
  }
  try {
    if (process._fatalException(error, origin === "unhandledRejection")) return;
  } catch (thrown) {
    fatal.report(thrown);
    reallyExit(fatal.handlerFailedCode);
  }
  fatal.report(error);
  if (!process._exiting) exitCode = 1;
  try {
    emitExit(process);
  } catch {
    // The first error is the one to report.
  }
  reallyExit(exitCode ?? 1);
}

export function installLifecycle(process: Process): void {
  Object.defineProperty(process, "exitCode", { get: () => exitCode, set: setExitCode, enumerable: true });
  Object.assign(process, {
    _exiting: false,
    _fatalException: (error: unknown, fromPromise: boolean) =>
      isHandled(process, error, fromPromise ? "unhandledRejection" : "uncaughtException"),
    reallyExit,
    exit(code?: unknown) {
      if (code !== undefined) setExitCode(code);
      emitExit(process);
      process.reallyExit!(exitCode ?? 0);
    },
    setUncaughtExceptionCaptureCallback(callback: typeof capture) {
      if (callback !== null && typeof callback !== "function")
        throw invalidArgType("fn", ["Function", "null"], callback);
      if (callback !== null && capture !== null) {
        const message =
          "`process.setupUncaughtExceptionCapture()` was called while a capture callback was already active";
        throw codedError(Error, "ERR_UNCAUGHT_EXCEPTION_CAPTURE_ALREADY_SET", message);
      }
      capture = callback;
    },
    hasUncaughtExceptionCaptureCallback: () => capture !== null,
  });
  supervisor.uncaught = (error, origin = "uncaughtException") => uncaught(process, error, origin);
  supervisor.unhandledRejection = (reason, promise) => report.unhandledRejection(process, reason, promise);
  supervisor.rejectionHandled = (promise) => report.rejectionHandled(process, promise);
  supervisor.warn = (message, type, code) => process.emitWarning(message, type, code);
  supervisor.beforeExit = () => process.emit("beforeExit", exitCode ?? 0);
}

/** Ends a thread whose loop has run out of work. */
export function finish(process: Process): never {
  const unsettled = exitCode === undefined ? unsettledAwait() : undefined;
  if (unsettled !== undefined) {
    exitCode = UNSETTLED_AWAIT;
    report.printWarning(unsettled);
  }
  guard(emitExit, process);
  // As in Node, promises still settle, but next-ticks never run.
  hot.runMicrotasks();
  reallyExit(exitCode ?? 0);
}
