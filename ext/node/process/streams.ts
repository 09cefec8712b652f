// `process.stdin`, `process.stdout` and `process.stderr`.

import { op_process } from "ext:ops";
import { thisThread } from "../../event_loop/thread.ts";
import defer * as fs from "../fs.ts";
import defer * as input from "../tty/input.ts";
import defer * as output from "../tty/output.ts";
import { outputStreams, stdio, type OutputFd } from "./stdio.ts";

export function createStdin(): NodeJS.ReadableStream {
  if (stdio.createStdin !== undefined) return stdio.createStdin();
  if (op_process("isatty", 0)) return new input.ReadStream(0);
  const status = fs.default.fstatSync(0);
  if (status.isFIFO() || status.isSocket()) return new input.Input(0);
  // A file never has to be waited for, and epoll refuses it.
  const file = fs.default.createReadStream("", { fd: 0, autoClose: false });
  return Object.assign(file, { ref: () => file, unref: () => file });
}

export function createOutput(fd: OutputFd): NodeJS.WritableStream {
  const isTerminal = thisThread.isMain && op_process("isatty", fd);
  return (outputStreams[fd] = new (isTerminal ? output.WriteStream : output.Output)(fd));
}
