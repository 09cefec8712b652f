// `node:os`.

import { op_cores, op_env_get, op_os } from "ext:ops";
import { validateInteger } from "../base/validate.ts";
import defer * as buffer from "./buffer/buffer.ts";
import { errno, priority, signals } from "./os/constants.ts";
import defer * as kernel from "./os/kernel.ts";
import process from "./process.ts";

/** `/proc/stat` counts in hundredths of a second. */
const MS_PER_TICK = 10;

const uname = (index: number): string => op_os("uname", 0, 0)[index];

function cpus() {
  const models = kernel.fields("/proc/cpuinfo", "model name");
  const speeds = kernel.fields("/proc/cpuinfo", "cpu MHz");
  return Array.from(kernel.read("/proc/stat").matchAll(/^cpu\d+ (.*)/gm), (match, index) => {
    const [user, nice, sys, idle, , irq] = match[1].split(" ").map((ticks) => Number(ticks) * MS_PER_TICK);
    const times = { user, nice, sys, idle, irq };
    return { model: models[index] ?? "unknown", speed: parseInt(speeds[index] ?? "0"), times };
  });
}

function networkInterfaces() {
  const found: Record<string, object[]> = {};
  for (const [name, address, netmask, prefix, mac, internal, scopeid] of op_os("interfaces", 0, 0)) {
    const family = scopeid === undefined ? "IPv4" : "IPv6";
    const entry = { address, netmask, family, mac, internal, cidr: `${address}/${prefix}` };
    (found[name] ??= []).push(scopeid === undefined ? entry : { ...entry, scopeid });
  }
  return found;
}

function userInfo(options?: { encoding?: string }) {
  const [uid, gid, ...texts] = op_os("user", 0, 0);
  const [username, homedir, shell] = options?.encoding === "buffer" ? texts.map((it) => buffer.Buffer.from(it)) : texts;
  return { __proto__: null, uid, gid, username, homedir, shell };
}

function priorityCall(name: "getPriority" | "setPriority", pid: unknown, value: unknown): number {
  validateInteger(pid, "pid", -(2 ** 31), 2 ** 31 - 1);
  validateInteger(value, "priority", priority.PRIORITY_HIGHEST, priority.PRIORITY_LOW);
  return op_os(name, pid, value);
}

function tmpdir(): string {
  return (op_env_get("TMPDIR") || op_env_get("TMP") || op_env_get("TEMP") || "/tmp").replace(/(?<=.)\/$/, "");
}

/** These read as their results in a string, as in `${os.tmpdir}/name`. */
const simple = {
  arch: () => process.arch,
  availableParallelism: () => op_cores(),
  endianness: () => (new Uint8Array(Uint16Array.of(1).buffer)[0] ? "LE" : "BE"),
  freemem: () => kernel.freeMemory(),
  homedir: () => op_env_get("HOME") ?? userInfo().homedir,
  hostname: () => uname(4),
  machine: () => uname(3),
  platform: () => process.platform,
  release: () => uname(1),
  tmpdir,
  totalmem: () => kernel.bytes("/proc/meminfo", "MemTotal"),
  type: () => uname(0),
  uptime: () => parseFloat(kernel.read("/proc/uptime")),
  version: () => uname(2),
};
for (const get of Object.values(simple)) Object.assign(get, { [Symbol.toPrimitive]: () => get() });

const os = {
  ...simple,
  cpus,
  networkInterfaces,
  userInfo,
  loadavg: () => kernel.read("/proc/loadavg").split(" ", 3).map(Number),
  getPriority: (pid: unknown = 0) => priorityCall("getPriority", pid, 0),
  setPriority(pid: unknown, value?: unknown): void {
    if (value === undefined) priorityCall("setPriority", 0, pid);
    else priorityCall("setPriority", pid, value);
  },
};

export default Object.defineProperties(os, {
  constants: { value: { __proto__: null, errno, signals, priority }, enumerable: true },
  EOL: { value: "\n", enumerable: true, configurable: true },
  devNull: { value: "/dev/null", enumerable: true, configurable: true },
});
