// The bodies of the methods of `process`.

import { op_process } from "ext:ops";
import { invalidArgType, invalidArgValue, lacking, outOfRange } from "../../base/errors.ts";
import { validateArray, validateNumber, validateObject, validateString } from "../../base/validate.ts";
import { refuseInWorker } from "./main_only.ts";
import defer * as errno from "../../base/errno.ts";
import defer * as registry from "../../loader/registry.ts";
import defer * as fsArguments from "../fs/arguments.ts";
import defer * as constants from "../os/constants.ts";
import defer * as kernel from "../os/kernel.ts";
import defer * as formatting from "../util/format.ts";

export { emitWarning, onWarning } from "./warnings.ts";

export const abort = (): never => op_process("abort");

export function openStdin(this: NodeJS.Process): NodeJS.ReadStream {
  return this.stdin.resume();
}

export function chdir(directory: unknown): void {
  validateString(directory, "directory");
  op_process("chdir", directory);
}

export function umask(mask?: unknown): number {
  // The system call can only read the mask by setting it, which other threads would notice.
  if (mask === undefined) return parseInt(kernel.field("/proc/self/status", "Umask"), 8);
  refuseInWorker("Setting process.umask()");
  return op_process("umask", fsArguments.toMode(mask, "mask"));
}

export const getuid = (): number => op_process("ids")[2];
export const geteuid = (): number => op_process("ids")[3];
export const getgid = (): number => op_process("ids")[4];
export const getegid = (): number => op_process("ids")[5];
export const getgroups = (): number[] => [...new Set([...op_process("groups"), getegid()])];

export const _kill = (pid: number, signal: number): number => op_process("kill", Number(pid), signal);

export function kill(this: { _kill: typeof _kill }, pid: number, signal?: unknown): true {
  if (pid === null || Number(pid) !== (pid | 0)) throw invalidArgType("pid", "number", pid);
  const status = this._kill(pid, signal === 0 ? 0 : constants.signalNumber(signal || "SIGTERM"));
  if (status) throw errno.briefSystemError(status, "kill");
  return true;
}

export function timeBetween(previous: unknown, now: [number, number]): [number, number] {
  validateArray(previous, "time");
  if (previous.length !== 2) throw outOfRange("time", "2", previous.length);
  const [seconds, nanoseconds] = now.map((part, index) => part - (previous[index] as number));
  return nanoseconds < 0 ? [seconds - 1, nanoseconds + 1e9] : [seconds, nanoseconds];
}

function cpuTime(ofThread: boolean, previous?: NodeJS.CpuUsage): NodeJS.CpuUsage {
  if (previous) {
    validateObject(previous, "prevValue");
    for (const part of ["user", "system"] as const) {
      const time = previous[part];
      validateNumber(time, `prevValue.${part}`);
      if (time >= 0 && time <= Number.MAX_SAFE_INTEGER) continue;
      throw invalidArgValue(`prevValue.${part}`, time, "is invalid", RangeError);
    }
  }
  const [user, system] = op_process("usage", ofThread);
  return { user: user - (previous?.user ?? 0), system: system - (previous?.system ?? 0) };
}

export const cpuUsage = (previous?: NodeJS.CpuUsage): NodeJS.CpuUsage => cpuTime(false, previous);
export const threadCpuUsage = (previous?: NodeJS.CpuUsage): NodeJS.CpuUsage => cpuTime(true, previous);

const RESOURCES = [
  "userCPUTime",
  "systemCPUTime",
  "maxRSS",
  "sharedMemorySize",
  "unsharedDataSize",
  "unsharedStackSize",
  "minorPageFault",
  "majorPageFault",
  "swappedOut",
  "fsRead",
  "fsWrite",
  "ipcSent",
  "ipcReceived",
  "signalsCount",
  "voluntaryContextSwitches",
  "involuntaryContextSwitches",
];

export function resourceUsage(): Record<string, number> {
  return Object.fromEntries(op_process("usage", false).map((amount, index) => [RESOURCES[index], amount]));
}

export const rss = (): number => kernel.bytes("/proc/self/status", "VmRSS");

export function memoryUsage(): NodeJS.MemoryUsage {
  const [heapTotal, heapUsed, external] = op_process("heap");
  // V8 keeps one count of the memory outside its heap, nearly all of which is buffers.
  return { rss: rss(), heapTotal, heapUsed, external, arrayBuffers: external };
}

export const constrainedMemory = (): number => kernel.groupMemory("max");

export function availableMemory(): number {
  const limit = constrainedMemory();
  return Math.min(kernel.freeMemory(), limit === 0 ? Infinity : Math.max(0, limit - kernel.groupMemory("current")));
}

export function getBuiltinModule(id: unknown): unknown {
  validateString(id, "id");
  const url = registry.builtinUrl(id);
  return url && registry.loadBuiltin(url);
}

type Refable = Record<string | symbol, (() => void) | undefined> | undefined;

const referrer = (name: string) => (it: Refable) => void (it?.[Symbol.for(`nodejs.${name}`)] ?? it?.[name])?.call(it);

export const ref = referrer("ref");
export const unref = referrer("unref");

export function _rawDebug(...values: unknown[]): void {
  op_process("write", 2, `${formatting.format(...values)}\n`);
}

export const { binding, dlopen, getActiveResourcesInfo, initgroups, setegid, seteuid, setgid, setgroups, setuid } =
  lacking(
    "process",
    ..."binding dlopen getActiveResourcesInfo initgroups setegid seteuid setgid setgroups setuid".split(" "),
  );
