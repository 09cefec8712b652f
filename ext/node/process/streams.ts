// `process.stdin`, `process.stdout` and `process.stderr`.

import { op_process } from "ext:ops";
import { thisThread } from "../../event_loop/thread.ts";
import defer * as input from "../tty/input.ts";
import defer * as output from "../tty/output.ts";
import { outputStreams, stdio, type OutputFd } from "./stdio.ts";

export function createStdin(): NodeJS.ReadableStream {
  return stdio.createStdin?.() ?? new (op_process("isatty", 0) ? input.ReadStream : input.Input)(0);
}

export function createOutput(fd: OutputFd): NodeJS.WritableStream {
  const isTerminal = thisThread.isMain && op_process("isatty", fd);
  return (outputStreams[fd] = new (isTerminal ? output.WriteStream : output.Output)(fd));
}
