// A worker's standard streams: `worker.stdin`, `worker.stdout` and `worker.stderr` in the parent, and
// `process.stdin` in the worker.

import type stream from "node:stream";
import { Readable } from "../node/stream/readable.ts";
import type { Endpoint } from "./endpoint.ts";
import type { Input, Report, WorkerProgram } from "./protocol.ts";
import type { WorkerThread } from "./thread.ts";
import defer * as writable from "../node/stream/writable.ts";

export class WorkerStreams {
  readonly stdin: stream.Writable | undefined;
  readonly outputs: Record<1 | 2, stream.Readable>;
  /** Acknowledges the last write to `stdin`, once the worker wants more. */
  #written: (() => void) | undefined;

  constructor({ control }: WorkerThread, { hasStdin, captured }: Partial<WorkerProgram>) {
    const output = (fd: 1 | 2) => {
      const readable = new Readable({ read() {} }) as unknown as stream.Readable;
      // The worker has written this itself, so nobody has to read it.
      return captured?.[fd] ? readable : readable.resume();
    };
    this.outputs = { 1: output(1), 2: output(2) };
    if (!hasStdin) return;
    this.stdin = new writable.Writable({
      write: (chunk: Uint8Array, _: string, done: () => void) => {
        this.#written = done;
        control.post(new Uint8Array(chunk));
      },
      final: (done: () => void) => {
        control.post(null);
        done();
      },
    }) as unknown as stream.Writable;
  }

  onReport(report: Report): void {
    if (report.kind === "output") {
      this.outputs[report.fd].push(report.chunk);
    } else {
      const written = this.#written;
      this.#written = undefined;
      written?.();
    }
  }

  end(): void {
    this.outputs[1].push(null);
    this.outputs[2].push(null);
  }
}

/** The worker's `process.stdin`. Without `control`, it is empty. It keeps the thread alive while it is read. */
export function createStdin(control: Endpoint | undefined): { stdin: stream.Readable; push(input: Input): void } {
  let owed = false;
  const stdin = new Readable({
    read() {
      if (control === undefined) return void stdin.push(null);
      if (owed) control.post({ kind: "wantsInput" } satisfies Report);
      owed = false;
      control.flowing = control.hold.referenced = true;
    },
  }) as unknown as stream.Readable;
  const push = (input: Input) => {
    owed = true;
    control!.hold.referenced = false;
    stdin.push(input);
  };
  stdin.on("close", () => control && (control.hold.referenced = false));
  return { stdin, push };
}
