// `node:process`.

import { nextTick } from "../event_loop/ticks.ts";
import type { Entry } from "../loader/entry.ts";
import { EventEmitter } from "./events/emitter.ts";
import { installLifecycle } from "./process/lifecycle.ts";

class Process extends EventEmitter {}

const process = new Process() as unknown as NodeJS.Process;
Object.assign(process, { nextTick });
installLifecycle(process);

/** Fills in what differs from thread to thread, before the program starts. */
export function setUpProcess(_entry: Entry, args: string[], execArgv: string[]): void {
  Object.assign(process, { argv: args, execArgv });
}

export default process;
