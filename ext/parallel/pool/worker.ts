// A pool's thread: it takes tasks, runs them, and answers.

import { op_interruptible } from "ext:ops";
import { hooks } from "../../base/hooks.ts";
import { pack } from "../../clone/clone.ts";
import { unpack } from "../../clone/decode.ts";
import { setAsyncContext } from "../../event_loop/async_context.ts";
import { callbacks } from "../../event_loop/callbacks.ts";
import { Hold } from "../../event_loop/liveness.ts";
import { addSource } from "../../event_loop/loop.ts";
import { probes } from "../../event_loop/probes.ts";
import { drain } from "../../event_loop/ticks.ts";
import { setTimeout, type Timeout } from "../../event_loop/timers.ts";
import { thisProgram } from "../../loader/program.ts";
import { fatal } from "../../node/process/lifecycle.ts";
import { stdio } from "../../node/process/stdio.ts";
import { functionOf, type Task } from "./cook.ts";
import { contextOf, type RunningTask } from "./current.ts";
import { ops, RETURNED, THREW } from "./outcomes.ts";
import { Moved } from "./transfer.ts";
import type { WorkerSettings } from "./client.ts";
import defer * as guest from "../../host/guest.ts";
import defer * as portable from "../../workers/portable_error.ts";
import defer * as streams from "../../workers/worker_stdio.ts";
import defer * as client from "./client.ts";

/** How many tasks run back to back before the loop gets a turn. */
const BATCH = 256;
const SLOTS = 2 ** 24;

class Cancellable implements RunningTask {
  readonly holdings = new Map<unknown, () => void>();
  readonly slot: number;
  readonly serial: number;
  /** Set when it ends, as the slot then goes to another task. */
  finalAbortion: number | undefined;

  constructor(slot: number) {
    this.slot = slot;
    this.serial = ops.serialOf(slot);
  }

  abortion(): number {
    probes.step?.("asks whether its task is aborted");
    return this.finalAbortion ?? ops.abortOf(this.slot);
  }
}

const cancellables = new Map<number, Cancellable>();
const token = addSource(work, "threads");
/** How many tasks are awaiting, and how many of those are waiting for their modules. */
let awaiting = 0;
let loading = 0;
let packResult = pack;
let packError = (error: unknown) => pack(portable.describeError(error));
let recheck: Timeout | undefined;

function finish(slot: number, task: Cancellable | undefined, how: number, value: unknown): void {
  if (task?.finalAbortion !== undefined) return;
  probes.step?.("finishes a task");
  try {
    if (how === THREW) packError(value);
    else if (Moved.is(value)) packResult(value.value, value.list);
    else packResult(value);
  } catch (error) {
    return finish(slot, task, THREW, error);
  }
  if (task !== undefined) {
    task.finalAbortion = ops.abortOf(slot);
    cancellables.delete(task.serial);
  }
  ops.finish(slot, how);
}

/** Ends a task whose code will never run again. */
function discard(task: Cancellable): void {
  for (const letGo of task.holdings.values()) letGo();
  finish(task.slot, task, RETURNED, undefined);
}

/** Is told of each task whose promise was collected unsettled. Once cancelled, such a task would stay for ever. */
const stranded = new FinalizationRegistry<Cancellable>((task) => {
  // Look again after the next collection.
  if (task.abortion() === 0) return stranded.register({}, task);
  awaiting--;
  discard(task);
});

async function finishLater(slot: number, task: Cancellable | undefined, result: unknown): Promise<void> {
  awaiting++;
  try {
    const promise = Promise.resolve(result);
    if (task !== undefined) stranded.register(promise, task, task);
    finish(slot, task, RETURNED, await promise);
  } catch (error) {
    finish(slot, task, THREW, error);
  } finally {
    if (task !== undefined) stranded.unregister(task);
    awaiting--;
  }
}

async function callWhenLoaded(fn: Promise<Task>, args: unknown[]): Promise<unknown> {
  loading++;
  const loaded = await fn.finally(() => {
    loading--;
    ops.takeLater(token);
  });
  return loaded(...args);
}

function perform(slot: number, task: Cancellable | undefined, fn: Task | Promise<Task>, args: unknown[]): void {
  const result: any = typeof fn === "function" ? Reflect.apply(fn, undefined, args) : callWhenLoaded(fn, args);
  if (typeof result?.then === "function") void finishLater(slot, task, result);
  else finish(slot, task, RETURNED, result);
}

function start(taken: number): void {
  const number = Math.floor(taken / (8 * SLOTS));
  const slot = (taken >> 3) & (SLOTS - 1);
  const task = (taken & 4) === 0 ? undefined : new Cancellable(slot);
  try {
    const args = unpack(taken & 3) as unknown[];
    // Before the task's context, as interrupting a module that is loading would spoil it for all tasks.
    const fn = functionOf(number);
    probes.task?.(typeof fn === "function" && fn.name && fn.name !== "default" ? `task ${fn.name}` : "task");
    if (task === undefined) return perform(slot, task, fn, args);
    callbacks.invoke = op_interruptible;
    cancellables.set(task.serial, task);
    setAsyncContext(contextOf(task, task.serial));
    // Cloning the result is inside, as a getter is the task's code too.
    callbacks.invoke(perform, undefined, [slot, task, fn, args]);
  } catch (error) {
    finish(slot, task, THREW, error);
  }
}

function stepAside(): void {
  ops.stepAside();
  // In case the module submits a task of its own later.
  recheck ??= setTimeout(() => ((recheck = undefined), work()), 10);
}

function work(): void {
  for (let left = BATCH; left > 0; left--) {
    // Tasks taken now would only wait here, where no other worker can steal them. But the module may
    // be waiting for one of them.
    if (loading > 0 && !client.hasPendingTasks()) return stepAside();
    const taken = ops.take(token);
    if (taken === 0) return;
    start(taken);
    drain();
    if (awaiting > 0) break;
    probes.step?.("looks for another task");
  }
  ops.takeLater(token);
}

hooks.taskInterrupted = (serial: number) => {
  // The interruption may have unwound `work` too, before it had arranged to run again.
  ops.takeLater(token);
  const task = cancellables.get(serial);
  if (task !== undefined) discard(task);
};

/** Serves until the pool stops this thread. */
export function serve({ entry, servesHost }: WorkerSettings): void {
  if (servesHost) [packResult, packError] = [guest.packForHost, guest.packErrorForHost];
  Object.assign(thisProgram, { entry, mayRunEntry: false });
  const print = fatal.report;
  fatal.report = (error) => {
    packError(error);
    if (!ops.crash()) print(error);
  };
  stdio.createStdin = () => streams.createStdin(undefined).stdin;
  new Hold().active = true;
  ops.takeLater(token);
}
