// What Linux reports through its virtual files.

import { op_fs } from "ext:ops";

/** Empty if the system has no such file. */
export function read(path: string): string {
  try {
    return op_fs(0, "readFile", path, 0, true) as string;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return "";
    throw error;
  }
}

/** The values of the lines `name: value`. */
export function fields(path: string, name: string): string[] {
  return Array.from(read(path).matchAll(new RegExp(`^${name}\\s*:\\s*(.*)`, "gm")), (match) => match[1]);
}

export const field = (path: string, name: string): string => fields(path, name)[0] ?? "0";

export const bytes = (path: string, name: string): number => parseInt(field(path, name)) * 1024;

export const freeMemory = (): number => bytes("/proc/meminfo", "MemAvailable");

/** The limit or the use of the process's control group. Zero for none. */
export function groupMemory(which: "max" | "current"): number {
  const group = /^0::(.*)/m.exec(read("/proc/self/cgroup"))?.[1] ?? "";
  return Number(read(`/sys/fs/cgroup${group}/memory.${which}`)) || 0;
}
