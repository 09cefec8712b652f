// What a worker and its parent tell each other, over a channel of their own beside `parentPort`.

import type { ResourceLimits } from "node:worker_threads";
import type { Entry } from "../loader/entry.ts";
import type { Flags } from "../event_loop/flags.ts";
import type { PortableError } from "./portable_error.ts";

/** The parent's first message. */
export interface WorkerProgram {
  entry: Entry;
  name: string;
  /** Whether the worker gets the Web's global scope. */
  web: boolean;
  args: string[];
  execArgv: string[];
  flags: Flags;
  workerData: unknown;
  environmentData: Map<unknown, unknown>;
  resourceLimits: ResourceLimits | undefined;
  hasStdin: boolean;
  /** By descriptor: whether output goes to the parent only. */
  captured: { 1: boolean; 2: boolean };
  trackUnmanagedFds: boolean;
}

/** The parent's later messages are chunks of standard input, and then `null`. */
export type Input = Uint8Array | null;

export type Report =
  | { kind: "online" }
  | { kind: "error"; error: PortableError }
  | { kind: "output"; fd: 1 | 2; chunk: string | Uint8Array }
  | { kind: "wantsInput" };
