// `spawn` and `fork`.

import { abortedBy, codedError } from "../../base/errors.ts";
import { validateAbortSignal, validateArray } from "../../base/validate.ts";
import { thisThread } from "../../event_loop/thread.ts";
import { nextTick } from "../../event_loop/ticks.ts";
import { clearTimeout, setTimeout } from "../../event_loop/timers.ts";
import { pathText, toPath } from "../fs/arguments.ts";
import process from "../process.ts";
import { ChildProcess } from "./child.ts";
import { argsAndOptions, toKillSignal, toPlan, word, type Plan } from "./options.ts";
import { toChoices } from "./stdio.ts";
import defer * as abort from "../../web/abort.ts";

/** Starts a child, which is killed at the plan's `timeout` or `signal`. */
export function start(plan: Plan): ChildProcess {
  const { signal, timeout } = plan;
  validateAbortSignal(signal, "options.signal");
  const killSignal = toKillSignal(plan);
  const child = new ChildProcess();
  child.spawn(plan);
  if (child.pid === undefined) return child;
  if (timeout > 0) {
    const timer = setTimeout(() => child.kill(killSignal), timeout);
    child.once("exit", () => clearTimeout(timer));
  }
  if (signal !== undefined) {
    const onAbort = () => {
      if (child.kill(killSignal)) child.emit("error", abortedBy(signal));
    };
    if (signal.aborted) nextTick(onAbort);
    else child.once("exit", abort.addAbortListener(signal, onAbort)[Symbol.dispose]);
  }
  return child;
}

export const spawn = (file: unknown, args: unknown, options: unknown): ChildProcess =>
  start(toPlan(file, args, options));

/** `process.execArgv`, less any code: a child that ran that again would fork without end. */
function inheritedOptions(): string[] {
  const takesCode = (option: string | undefined) => /^(-e|-p|--eval|--print)$/.test(option ?? "");
  const kept = [];
  for (let i = 0; i < process.execArgv.length; i++) {
    const option = process.execArgv[i];
    if (takesCode(option)) i++;
    else if (!/^(-e|-p|--eval=|--print=)/.test(option)) kept.push(option);
  }
  return kept;
}

export function fork(modulePath: unknown, givenArgs: unknown, givenOptions: unknown): ChildProcess {
  const path = pathText(toPath(modulePath, "modulePath"));
  const [args, options] = argsAndOptions(givenArgs, givenOptions ?? undefined);
  if (thisThread.isEmbedded && !options.execPath) {
    const message = "In an embedded script, fork() needs options.execPath: process.execPath is the host's program";
    throw codedError(TypeError, "ERR_EMBEDDED_UNSUPPORTED_OPERATION", message);
  }
  const execPath = word(options.execPath || process.execPath, "options.execPath");
  const execArgv = !options.execArgv || options.execArgv === process.execArgv ? inheritedOptions() : options.execArgv;
  validateArray(execArgv, "options.execArgv");
  let { stdio } = options;
  if (!Array.isArray(stdio)) stdio = [...toChoices(stdio ?? (options.silent ? "pipe" : "inherit")), "ipc"];
  if (!stdio.includes("ipc")) {
    const message = "Forked processes must have an IPC channel, missing value 'ipc' in options.stdio";
    throw codedError(Error, "ERR_CHILD_PROCESS_IPC_REQUIRED", message);
  }
  return spawn(execPath, [...execArgv, path, ...args], { ...options, stdio, shell: false });
}
