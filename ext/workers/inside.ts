// A worker thread from the inside: how it gets its program, and what it tells its parent.

import { thisThread } from "../event_loop/thread.ts";
import { fatal } from "../node/process/lifecycle.ts";
import { stdio } from "../node/process/stdio.ts";
import { Endpoint } from "./endpoint.ts";
import { createPort, type MessagePort } from "./port.ts";
import type { Report, WorkerProgram } from "./protocol.ts";
import { environmentData } from "./thread.ts";
import { installWebScope } from "./web_scope.ts";
import defer * as portable from "./portable_error.ts";
import defer * as streams from "./worker_stdio.ts";

/** What Rust starts a worker with: its id, and its two endpoints. */
export type WorkerHandles = [id: number, control: number, port: number];

/** Only a worker of `node:worker_threads` has a `parentPort`. */
export const thisWorker = { parentPort: null as MessagePort | null };

/** Makes this thread a worker, and calls `start` once its program has arrived. */
export function becomeWorker([id, controlId, portId]: WorkerHandles, start: (program: WorkerProgram) => void): void {
  thisThread.id = id;
  thisThread.isMain = false;
  let onMessage: (message: any) => void = begin;
  const control = new Endpoint(controlId, {
    message: (message) => onMessage(message),
    error(error) {
      throw error;
    },
  });
  control.isInternal = control.flowing = control.hold.referenced = true;
  const report = (message: Report) => control.post(message);
  fatal.report = (error) => report({ kind: "error", error: portable.describeError(error) });
  fatal.handlerFailedCode = 1;

  function begin(program: WorkerProgram): void {
    control.flowing = control.hold.referenced = false;
    thisThread.name = program.name;
    thisThread.tracksDescriptors = program.trackUnmanagedFds;
    program.environmentData.forEach((value, key) => environmentData.set(key, value));
    if (program.web) installWebScope(portId, program.name);
    else thisWorker.parentPort = createPort(portId);

    // The parent gets a copy even of what is written directly, for any listener on `worker.stdout`.
    stdio.redirect = (fd, chunk) => {
      if (!program.web)
        report({ kind: "output", fd, chunk: typeof chunk === "string" ? chunk : new Uint8Array(chunk) });
      return program.captured[fd];
    };
    stdio.createStdin = () => {
      const { stdin, push } = streams.createStdin(program.hasStdin ? control : undefined);
      onMessage = push;
      return stdin as never;
    };
    if (!program.web) report({ kind: "online" });
    start(program);
  }
}
