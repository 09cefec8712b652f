// The `Worker` of `node:worker_threads`.

import type { Readable, Writable } from "node:stream";
import type { ResourceLimits, WorkerOptions } from "node:worker_threads";
import { notSupported } from "../base/errors.ts";
import { markPlatformObject } from "../base/platform_object.ts";
import { toTransferList } from "../clone/clone.ts";
import { nextTick } from "../event_loop/ticks.ts";
import { EventEmitter } from "../node/events/emitter.ts";
import process from "../node/process.ts";
import type { Report } from "./protocol.ts";
import { effectiveLimits, WorkerThread } from "./thread.ts";
import defer * as options from "./node_worker_options.ts";
import defer * as statistics from "./statistics.ts";
import defer * as stdio from "./worker_stdio.ts";

export const SHARE_ENV = Symbol.for("nodejs.worker_threads.SHARE_ENV");

const workerType = { name: "Worker" };

export class Worker extends EventEmitter {
  #thread: WorkerThread;
  #name: string;
  #limits: ResourceLimits | undefined;
  #exited = false;
  #online = false;
  /** Made at first use, unless the options ask for them. */
  #streams: stdio.WorkerStreams | undefined;
  #statistics: statistics.WorkerStatistics | undefined;

  constructor(filename: string | URL, given: WorkerOptions = {}) {
    super();
    const settings = options.toThreadOptions(filename, given, (given.env as unknown) === SHARE_ENV);
    this.#thread = new WorkerThread(settings, {
      receiver: { message: (value) => this.emit("message", value), error: (error) => this.emit("messageerror", error) },
      report: (report) => this.#onReport(report),
      failed: (error) => this.emit("error", error),
      exited: (code) => this.#onExit(code),
    });
    this.#name = settings.name!;
    this.#limits = settings.resourceLimits;
    if (given.stdin || given.stdout || given.stderr) this.#streams = new stdio.WorkerStreams(this.#thread, settings);
    markPlatformObject(this, workerType);
    nextTick(() => process.emit("worker", this as never));
  }

  #onReport(report: Report): void {
    if (report.kind !== "online") return this.#streams?.onReport(report);
    this.#online = true;
    this.emit("online");
  }

  #onExit(code: number): void {
    this.#exited = true;
    this.#streams?.end();
    this.#statistics?.end();
    try {
      this.emit("exit", code);
    } finally {
      this.removeAllListeners();
    }
  }

  postMessage(value: unknown, transfer: unknown = undefined): void {
    if (!this.#exited) this.#thread.port.post(value, toTransferList(transfer));
  }

  terminate(): Promise<number | undefined> {
    return this.#exited ? Promise.resolve(undefined) : this.#thread.terminate();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.terminate();
  }

  ref(): void {
    this.#thread.hold.referenced = true;
  }

  unref(): void {
    this.#thread.hold.referenced = false;
  }

  get threadId(): number {
    return this.#exited ? -1 : this.#thread.id;
  }

  get threadName(): string | null {
    return this.#exited ? null : this.#name;
  }

  get resourceLimits(): ResourceLimits {
    return this.#exited ? {} : effectiveLimits(this.#limits);
  }

  get #stdio(): stdio.WorkerStreams {
    if (this.#streams === undefined) {
      this.#streams = new stdio.WorkerStreams(this.#thread, {});
      if (this.#exited) this.#streams.end();
    }
    return this.#streams;
  }

  get stdin(): Writable | null {
    return this.#streams?.stdin ?? null;
  }

  get stdout(): Readable {
    return this.#stdio.outputs[1];
  }

  get stderr(): Readable {
    return this.#stdio.outputs[2];
  }

  get #usage(): statistics.WorkerStatistics {
    return (this.#statistics ??= new statistics.WorkerStatistics(this.#thread, () => this.#online));
  }

  get performance(): object {
    return this.#usage.performance;
  }

  cpuUsage(previous?: NodeJS.CpuUsage): Promise<NodeJS.CpuUsage> {
    return this.#usage.cpuUsage(previous);
  }

  getHeapStatistics(): Promise<object> {
    return this.#usage.heapStatistics();
  }

  getHeapSnapshot(): never {
    throw notSupported("worker.getHeapSnapshot");
  }

  startCpuProfile(): never {
    throw notSupported("worker.startCpuProfile");
  }

  startHeapProfile(): never {
    throw notSupported("worker.startHeapProfile");
  }
}
