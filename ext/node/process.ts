// `node:process`. This is in every thread's snapshot, so it holds only names: the bodies load at first use.

import { op_env_get, op_now, op_process } from "ext:ops";
import { defineLazy } from "../base/lazy.ts";
import { nextTick } from "../event_loop/ticks.ts";
import { thisThread } from "../event_loop/thread.ts";
import type { Entry } from "../loader/entry.ts";
import { EventEmitter } from "./events/emitter.ts";
import { installLifecycle } from "./process/lifecycle.ts";
import { fenceOffChannel, mainOnly } from "./process/main_only.ts";
import defer * as parent from "./child_process/parent.ts";
import defer * as environment from "./process/env.ts";
import defer * as facts from "./process/facts.ts";
import defer * as methods from "./process/methods.ts";
import defer * as signals from "./process/signals.ts";
import defer * as streams from "./process/streams.ts";

const { prototype } = function process() {};
const process = Object.setPrototypeOf(new EventEmitter(), Object.setPrototypeOf(prototype, EventEmitter.prototype));
const start = { entry: undefined as Entry | undefined, args: [] as string[], cwd: "" };

function hrtime(previous?: [number, number]): [number, number] {
  const nanoseconds = Math.round(op_now() * 1e6);
  const now: [number, number] = [Math.floor(nanoseconds / 1e9), nanoseconds % 1e9];
  return previous === undefined ? now : methods.timeBetween(previous, now);
}
hrtime.bigint = () => BigInt(Math.round(op_now() * 1e6));

Object.defineProperty(process, Symbol.toStringTag, { value: "process", writable: true, configurable: true });
Object.assign(process, { nextTick, hrtime, uptime: () => op_now() / 1e3, cwd: () => op_process("cwd") });
Object.assign(process, { title: "weft", debugPort: 9229 });
installLifecycle(process);

for (const name of [
  "availableMemory",
  "binding",
  "constrainedMemory",
  "cpuUsage",
  "dlopen",
  "emitWarning",
  "getActiveResourcesInfo",
  "getBuiltinModule",
  "getegid",
  "geteuid",
  "getgid",
  "getgroups",
  "getuid",
  "kill",
  "_kill",
  "memoryUsage",
  "openStdin",
  "_rawDebug",
  "ref",
  "resourceUsage",
  "threadCpuUsage",
  "umask",
  "unref",
] as const) {
  Object.assign(process, { [name]: (...args: unknown[]) => Reflect.apply(methods[name], process, args) });
}
for (const name of ["abort", "chdir", "initgroups", "setegid", "seteuid", "setgid", "setgroups", "setuid"] as const) {
  process[name] = mainOnly(name, (...args) => Reflect.apply(methods[name], process, args));
}
process.memoryUsage.rss = () => methods.rss();

for (const name of [
  "arch",
  "argv0",
  "config",
  "execPath",
  "features",
  "pid",
  "platform",
  "ppid",
  "release",
  "version",
  "versions",
] as const) {
  defineLazy(process, name, () => facts[name]);
}
defineLazy(process, "argv", () => facts.argv(start.entry!, start.args, start.cwd));
defineLazy(process, "env", () => environment.env);
defineLazy(process, "stdin", () => streams.createStdin());
defineLazy(process, "stdout", () => streams.createOutput(1));
defineLazy(process, "stderr", () => streams.createOutput(2));

const isSignal = (name: unknown): name is string => typeof name === "string" && name.startsWith("SIG");
process.on("newListener", (name: unknown) => isSignal(name) && signals.watch(name));
process.on("removeListener", (name: unknown) => isSignal(name) && signals.unwatch(name));
process.on("warning", (warning: unknown) => op_env_get("NODE_NO_WARNINGS") === "1" || methods.onWarning(warning));

/** Fills in what differs from thread to thread, before the program starts. */
export function setUpProcess(entry: Entry, args: string[], execArgv: string[]): void {
  const isRelative = entry.kind === "file" && !entry.path.startsWith("/");
  Object.assign(start, { entry, args, cwd: isRelative ? op_process("cwd") : "/" });
  process.execArgv = execArgv;
  if (!thisThread.isMain || thisThread.isEmbedded) fenceOffChannel(process);
  else if (op_env_get("NODE_CHANNEL_FD") !== null) parent.connectToParent();
}

export default process as NodeJS.Process;
