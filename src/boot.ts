// Where every thread starts. This module, and all that it imports without `defer`, is in the snapshot.

import { op_collect_garbage, op_env_get, op_host_exists } from "ext:ops";
import { hooks } from "../ext/base/hooks.ts";
import { finishBoot } from "../ext/clone/decode.ts";
import { installAtomicsWait } from "../ext/event_loop/atomics.ts";
import { runLoop } from "../ext/event_loop/loop.ts";
import { probes } from "../ext/event_loop/probes.ts";
import { thisThread } from "../ext/event_loop/thread.ts";
import { runEntry, type Entry } from "../ext/loader/entry.ts";
import { flags, parseFlags } from "../ext/event_loop/flags.ts";
import process, { setUpProcess } from "../ext/node/process.ts";
import { fatal, finish } from "../ext/node/process/lifecycle.ts";
import { describeThisWorker } from "../ext/node/worker_threads.ts";
import { installWasmStreaming } from "../ext/web/wasm_streaming.ts";
import { becomeWorker, type WorkerHandles } from "../ext/workers/inside.ts";
import type { WorkerProgram } from "../ext/workers/protocol.ts";
import "../ext/event_loop/stack.ts";
import "./globals.ts";
import defer * as checked from "../ext/diagnose/check/inside.ts";
import defer * as guest from "../ext/host/guest.ts";
import defer * as poolWorker from "../ext/parallel/pool/worker.ts";
import type { WorkerSettings } from "../ext/parallel/pool/client.ts";

interface Program {
  entry: Entry;
  args: string[];
  execArgv: string[];
  flagWords: string[];
}

/** What Rust starts a pool's thread with: its id, and the JSON of its settings. */
type PoolHandles = [id: number, settings: string];

function setUp(entry: Entry, args: string[], execArgv: string[]): void {
  if (flags.exposeGc) globalThis.gc = (() => op_collect_garbage()) as NodeJS.GCFunction;
  setUpProcess(entry, args, execArgv);
  probes.step?.("starts");
}

function startMain({ entry, args, execArgv, flagWords }: Program): void {
  const nodeOptions = thisThread.isEmbedded ? null : op_env_get("NODE_OPTIONS");
  if (nodeOptions || flagWords.length > 0) Object.assign(flags, parseFlags(flagWords, nodeOptions));
  setUp(entry, args, execArgv);
  runEntry(entry);
}

function startWorker(program: WorkerProgram): void {
  Object.assign(flags, program.flags);
  describeThisWorker(program.workerData, program.resourceLimits);
  setUp(program.entry, program.args, program.execArgv);
  runEntry(program.entry);
}

function startPoolWorker([id, json]: PoolHandles): void {
  const settings: WorkerSettings = JSON.parse(json);
  Object.assign(thisThread, { id, isMain: false, name: settings.name });
  Object.assign(flags, settings.flags);
  describeThisWorker(undefined, settings.resourceLimits);
  setUp({ kind: "eval", source: "", name: "[pool]" }, [], settings.execArgv);
  poolWorker.serve(settings);
}

function start(launch: Program | WorkerHandles | PoolHandles): void {
  if ((thisThread.isEmbedded = op_host_exists())) fatal.report = (error) => guest.reportToHost(error);
  if (!Array.isArray(launch)) startMain(launch);
  else if (launch.length === 2) startPoolWorker(launch);
  else becomeWorker(launch, startWorker);
}

hooks.booted = () => {
  installAtomicsWait(Atomics);
  installWasmStreaming();
  finishBoot();
};

hooks.context = (atomics: Atomics) => {
  installAtomicsWait(atomics);
  probes.context?.(atomics);
};

hooks.trace = (task: typeof probes.task) => (probes.task = task);
hooks.check = (scheduler: Parameters<typeof checked.submitTo>[0]) => checked.submitTo(scheduler);

hooks.main = (launch: Parameters<typeof start>[0]) => {
  runLoop(() => start(launch));
  finish(process);
};
