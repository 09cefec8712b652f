declare module "ext:ops" {
  export function op_process(name: "abort"): never;
  export function op_process(name: "build"): [weft: string, v8: string, os: string, cpu: string, argv0: string];
  export function op_process(name: "chdir", directory: string): void;
  export function op_process(name: "cwd" | "execPath"): string;
  export function op_process(name: "groups"): number[];
  export function op_process(name: "heap"): [total: number, used: number, external: number];
  export function op_process(
    name: "ids",
  ): [pid: number, ppid: number, uid: number, euid: number, gid: number, egid: number];
  export function op_process(name: "isatty", fd: number): boolean;
  /** Returns 0, or the negated error number. */
  export function op_process(name: "kill", pid: number, signal: number): number;
  export function op_process(name: "setRawMode", fd: number, raw: boolean): void;
  export function op_process(name: "umask", mask: number): number;
  export function op_process(name: "usage", ofThread: boolean): number[];
  export function op_process(name: "watchSignal", signal: number, token: number): void;
  export function op_process(name: "windowSize", fd: number): [columns: number, rows: number];
  export function op_process(name: "write", fd: number, data: string | Uint8Array): void;
}
