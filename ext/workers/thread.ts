// A worker thread, as its parent holds it.

import { op_channel, op_worker_join, op_worker_replenish, op_worker_spawn, op_worker_terminate } from "ext:ops";
import type { ResourceLimits } from "node:worker_threads";
import { codedError } from "../base/errors.ts";
import type { Hold } from "../event_loop/liveness.ts";
import { offload, whenIdle } from "../event_loop/loop.ts";
import { probes } from "../event_loop/probes.ts";
import { guard } from "../event_loop/ticks.ts";
import { flags } from "../event_loop/flags.ts";
import process from "../node/process.ts";
import { Endpoint, type Receiver } from "./endpoint.ts";
import type { Report, WorkerProgram } from "./protocol.ts";
import defer * as portable from "./portable_error.ts";

// Booting a spare slows a worker that is just starting, so the second waits until one ends.
const ensureOneSpare = () => op_worker_replenish(1);
const ensureTwoSpares = () => op_worker_replenish(2);

/** What Node calls a worker that was given no name. Reports leave it out. */
export const DEFAULT_NAME = "WorkerThread";

export const environmentData = new Map<unknown, unknown>();

/** The limits of a worker that was given `limits`. */
export function effectiveLimits(limits: ResourceLimits | undefined): ResourceLimits {
  const maxOldGenerationSizeMb = flags.maxOldSpaceSize ?? 4096;
  return { maxYoungGenerationSizeMb: 192, maxOldGenerationSizeMb, codeRangeSizeMb: 0, stackSizeMb: 4, ...limits };
}

/** As Rust takes them. */
export const limitsToList = (limits: ResourceLimits | undefined): (number | undefined)[] | undefined =>
  limits && [
    limits.maxYoungGenerationSizeMb,
    limits.maxOldGenerationSizeMb,
    limits.codeRangeSizeMb,
    limits.stackSizeMb,
  ];

export interface ThreadOptions extends Partial<WorkerProgram> {
  entry: WorkerProgram["entry"];
  transferList?: readonly object[];
  /** By default, a copy of this thread's. */
  env?: [string, string][] | "shared";
}

export interface ThreadOwner {
  /** For what the worker posts to `parentPort`. */
  receiver: Receiver;
  report?(report: Report): void;
  /** The worker is ending because of `error`. All that it posted before has been delivered. */
  failed(error: unknown): void;
  /** The thread has ended. Nothing follows this. */
  exited(code: number): void;
}

export class WorkerThread {
  readonly id!: number;
  /** The other end of `parentPort`. */
  readonly port: Endpoint;
  readonly control: Endpoint;
  /** Active until the thread has ended. */
  readonly hold: Hold;
  #owner: ThreadOwner | undefined;
  #ended = Promise.withResolvers<number>();

  constructor({ transferList, env, ...options }: ThreadOptions, owner: ThreadOwner) {
    probes.step?.("new Worker");
    const [control, controlPeer] = op_channel();
    const [port, portPeer] = op_channel();
    this.control = new Endpoint(control, { message: (report) => this.#onReport(report), error: owner.failed });
    this.port = new Endpoint(port, owner.receiver);
    this.control.isInternal = this.control.flowing = this.port.flowing = true;
    const spawn = (token: number) => {
      (this.id as number) = op_worker_spawn({
        token,
        name: options.name === DEFAULT_NAME ? "" : (options.name ?? ""),
        ports: [controlPeer, portPeer],
        shareEnv: env === "shared",
        env: env === "shared" ? undefined : env,
        limits: limitsToList(options.resourceLimits),
      });
    };
    // The thread comes first, so that nothing is transferred if there can be none.
    this.hold = offload<number | null>(spawn, (_, code) => this.#onEnd(code!), "threads");
    const program: WorkerProgram = {
      name: "",
      web: false,
      args: [],
      execArgv: process.execArgv,
      flags,
      workerData: undefined,
      environmentData,
      resourceLimits: undefined,
      hasStdin: false,
      captured: { 1: false, 2: false },
      trackUnmanagedFds: true,
      ...options,
    };
    try {
      this.control.post(program, transferList);
    } catch (error) {
      void this.terminate();
      throw error;
    }
    this.#owner = owner;
    whenIdle(ensureOneSpare);
  }

  /** Resolves with the exit code. As the caller waits for that, the thread becomes referenced. */
  terminate(): Promise<number> {
    this.hold.referenced = true;
    probes.step?.("worker.terminate");
    op_worker_terminate(this.id);
    return this.#ended.promise;
  }

  #onReport(report: Report): void {
    if (report.kind !== "error") return this.#owner?.report?.(report);
    // The worker posts nothing more, short of its own `exit` listeners.
    this.port.flush();
    this.#owner?.failed(portable.restoreError(report.error));
  }

  #onEnd(code: number | null): void {
    op_worker_join(this.id);
    whenIdle(ensureTwoSpares);
    for (const endpoint of [this.control, this.port]) {
      endpoint.flush();
      endpoint.close();
    }
    const owner = this.#owner;
    if (owner === undefined) return;
    if (code === null) {
      const message = "Worker terminated due to reaching memory limit: JS heap out of memory";
      guard(owner.failed, codedError(Error, "ERR_WORKER_OUT_OF_MEMORY", message));
    }
    probes.task?.("worker exit");
    this.#ended.resolve(code ?? 1);
    owner.exited(code ?? 1);
  }
}
