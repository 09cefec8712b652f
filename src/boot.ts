// Where every thread starts. This module, and all that it imports without `defer`, is in the snapshot.

import { op_collect_garbage, op_env_get } from "ext:ops";
import { hooks } from "../ext/base/hooks.ts";
import { finishBoot } from "../ext/clone/decode.ts";
import { installAtomicsWait } from "../ext/event_loop/atomics.ts";
import { runLoop } from "../ext/event_loop/loop.ts";
import { runEntry, type Entry } from "../ext/loader/entry.ts";
import { flags, parseFlags } from "../ext/node/flags.ts";
import process, { setUpProcess } from "../ext/node/process.ts";
import { finish } from "../ext/node/process/lifecycle.ts";
import { describeThisWorker } from "../ext/node/worker_threads.ts";
import { becomeWorker, type WorkerHandles } from "../ext/workers/inside.ts";
import type { WorkerProgram } from "../ext/workers/protocol.ts";
import "../ext/event_loop/stack.ts";
import "./globals.ts";

interface Program {
  entry: Entry;
  args: string[];
  execArgv: string[];
  flagWords: string[];
}

function start({ entry, args, execArgv }: Program | WorkerProgram): void {
  if (flags.exposeGc) globalThis.gc = (() => op_collect_garbage()) as NodeJS.GCFunction;
  setUpProcess(entry, args, execArgv);
  runEntry(entry);
}

function startMain(program: Program): void {
  const nodeOptions = op_env_get("NODE_OPTIONS");
  if (nodeOptions || program.flagWords.length > 0) Object.assign(flags, parseFlags(program.flagWords, nodeOptions));
  start(program);
}

function startWorker(program: WorkerProgram): void {
  Object.assign(flags, program.flags);
  describeThisWorker();
  start(program);
}

hooks.booted = () => {
  installAtomicsWait();
  finishBoot();
};

hooks.main = (launch: Program | WorkerHandles) => {
  runLoop(() => (Array.isArray(launch) ? becomeWorker(launch, startWorker) : startMain(launch)));
  finish(process);
};
