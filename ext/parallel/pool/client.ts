// One thread's use of one pool: submitting tasks, and settling their promises.

import { op_is_native_error, op_now, op_pool_open, op_pool_stats } from "ext:ops";
import type { ResourceLimits } from "node:worker_threads";
import type { PoolStats } from "weft:pool";
import { codedError } from "../../base/errors.ts";
import { pack } from "../../clone/clone.ts";
import { unpack } from "../../clone/decode.ts";
import { Hold } from "../../event_loop/liveness.ts";
import { addSource, offload } from "../../event_loop/loop.ts";
import { probes } from "../../event_loop/probes.ts";
import { thisProgram } from "../../loader/program.ts";
import { flags, type Flags } from "../../event_loop/flags.ts";
import process from "../../node/process.ts";
import { limitsToList } from "../../workers/thread.ts";
import { onAbort, type CheckedOptions } from "../wait_options.ts";
import { errorOf, ops, RETURNED, THREW } from "./outcomes.ts";

export interface PoolSettings {
  size: number;
  maxQueue: number;
  name: string;
  resourceLimits: ResourceLimits | undefined;
}

/** What a pool's threads are told, as JSON. */
export interface WorkerSettings extends PoolSettings {
  flags: Flags;
  execArgv: string[];
  /** The module that must never run there. */
  entry: string | undefined;
  /** Whether its tasks come from Rust. */
  servesHost?: boolean;
}

interface Pending {
  client: Client;
  resolve(value: unknown): void;
  signal: AbortSignal | undefined;
  subscription: Disposable | undefined;
}

/** How many replies are settled before timers and ports get their turn. */
const BATCH = 1000;

/** This thread's unsettled tasks, by id, and the ids that are free. */
const pending: (Pending | undefined)[] = [];
const freeIds: number[] = [];
const hold = new Hold();
let token = 0;

export const hasPendingTasks = (): boolean => hold.active;

function retire(id: number): Pending {
  const task = pending[id]!;
  pending[id] = undefined;
  if (freeIds.push(id) === pending.length) {
    hold.active = false;
    if (pending.length > BATCH) pending.length = freeIds.length = 0;
  }
  task.subscription?.[Symbol.dispose]();
  task.client.onSettled();
  return task;
}

/** Runs in a reaction that leads to the task's promise, so V8 finds the functions that await it. */
function throwWithCallers(error: unknown): never {
  if (op_is_native_error(error) && typeof error.stack === "string") {
    const here = { stack: "" };
    Error.captureStackTrace(here);
    error.stack += String(here.stack).replace(/^.*/, "");
  }
  throw error;
}

function fail(task: Pending, error: unknown, isOurs: boolean): void {
  // The extra step lets the task's promise subscribe first.
  task.resolve(
    isOurs
      ? Promise.resolve()
          .then()
          .then(() => throwWithCallers(error))
      : Promise.reject(error),
  );
}

function onReplies(): void {
  for (let left = BATCH; left > 0; left--) {
    const reply = ops.nextReply();
    if (reply === 0) return;
    probes.task?.("task result");
    const task = retire(Math.floor(reply / 32));
    const ending = (reply >> 2) & 7;
    try {
      const message = unpack(reply & 3);
      if (ending === RETURNED) task.resolve(message);
      else fail(task, errorOf(ending, message, task.signal), ending === THREW);
    } catch (error) {
      fail(task, error, true);
    }
  }
  ops.listen(token);
}

export class Client {
  readonly settings: PoolSettings;
  onClosed: (() => void) | undefined;
  #isShared: boolean;
  /** The pool's number, from its first task until it has stopped. */
  #pool: number | undefined;
  #unsettled = 0;
  #drained: (() => void) | undefined;
  #closed: Promise<void> | undefined;
  #finalStats: PoolStats | undefined;

  constructor(settings: PoolSettings, isShared = false) {
    this.settings = settings;
    this.#isShared = isShared;
  }

  #open(): number {
    const { name, size, maxQueue, resourceLimits } = this.settings;
    const settings: WorkerSettings = { ...this.settings, flags, execArgv: process.execArgv, entry: thisProgram.entry };
    const limits = limitsToList(resourceLimits);
    const pool = op_pool_open({
      isShared: this.#isShared,
      name,
      size,
      maxQueue,
      limits,
      settings: JSON.stringify(settings),
    });
    if (token === 0) ops.listen((token = addSource(onReplies, "threads")));
    return pool;
  }

  checkOpen(): void {
    if (this.#closed !== undefined) throw codedError(Error, "ERR_POOL_CLOSED", "The pool is closed");
  }

  /** If this throws, nothing was queued or transferred. */
  submit(fn: number, args: unknown[], { signal, timeout, transfer }: CheckedOptions): Promise<any> {
    this.checkOpen();
    probes.step?.("submits a task");
    const pool = (this.#pool ??= this.#open());
    if (!ops.hasRoom(pool))
      throw codedError(Error, "ERR_POOL_FULL", `The pool's queue is full, at ${this.settings.maxQueue} tasks`);
    const task: Pending = { client: this, resolve: undefined as never, signal, subscription: undefined };
    const promise = new Promise((resolve) => (task.resolve = resolve));
    pack(args, transfer);
    const id = freeIds.pop() ?? pending.length;
    ops.submit(pool, fn, id, signal === undefined && timeout === Infinity ? NaN : timeout);
    pending[id] = task;
    hold.active = true;
    this.#unsettled++;
    if (signal !== undefined) watch(id, task, signal);
    return promise;
  }

  onSettled(): void {
    if (--this.#unsettled === 0) this.#drained?.();
  }

  stats(): PoolStats {
    if (this.#pool === undefined) {
      return {
        size: this.settings.size,
        queued: 0,
        running: 0,
        completed: 0,
        failed: 0,
        utilization: 0,
        ...this.#finalStats,
      };
    }
    probes.step?.("pool.stats");
    const [[failed, completed, started, submitted], threads] = op_pool_stats(this.#pool);
    const now = op_now();
    const [lived, idled] = threads.reduce(
      ([all, idle], [start, own]) => [all + now - (start || now), idle + own],
      [0, 0],
    );
    const utilization = lived > 0 ? Math.max(0, 1 - idled / lived) : 0;
    const [queued, running] = [Math.max(0, submitted - started), started - completed - failed];
    return { size: this.settings.size, queued, running, completed, failed, utilization };
  }

  /** The shared pool goes on, for the other threads. */
  close(): Promise<void> {
    return (this.#closed ??= this.#close().finally(this.onClosed));
  }

  async #close(): Promise<void> {
    // A getter in the arguments of a task may have called this.
    await undefined;
    if (this.#unsettled > 0) await new Promise<void>((resolve) => (this.#drained = resolve));
    const pool = this.#pool;
    if (pool === undefined || this.#isShared) return;
    this.#finalStats = this.stats();
    this.#pool = undefined;
    await new Promise((resolve) => offload((ended) => ops.shutDown(pool, ended), resolve, "threads"));
  }
}

function watch(id: number, task: Pending, signal: AbortSignal): void {
  const cancel = () => {
    probes.step?.("aborts a task");
    if (ops.cancel(id)) fail(retire(id), signal.reason, false);
  };
  // A getter in the arguments may have aborted it.
  if (signal.aborted) cancel();
  else task.subscription = onAbort(signal, cancel);
}
