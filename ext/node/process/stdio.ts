// The way out for all of a thread's output. Printing loads neither Buffer nor streams.

import { op_env_get, op_process } from "ext:ops";
import defer * as colors from "../tty/colors.ts";
import defer * as environment from "./env.ts";

export type OutputFd = 1 | 2;

export const stdio: {
  /** Is offered all output first, and returns whether it took the chunk. */
  redirect?: (fd: OutputFd, chunk: string | Uint8Array) => boolean;
  /** Makes `process.stdin`, in place of a stream of the process's own input. */
  createStdin?: () => NodeJS.ReadableStream;
} = {};

/** Returns once the system has the whole chunk. */
export function emitOutput(fd: OutputFd, chunk: string | Uint8Array): void {
  if (!stdio.redirect?.(fd, chunk)) op_process("write", fd, chunk);
}

/** `process.stdout` and `process.stderr` by descriptor, once the program has used them. */
export const outputStreams: (NodeJS.WritableStream | undefined)[] = [];

const ignore = (): void => {};

/** Prints for the console, which never fails because nobody is reading. */
export function writeStdio(fd: OutputFd, text: string): void {
  const stream = outputStreams[fd];
  if (stream !== undefined) {
    stream.write(text, (error) => {
      if (error && stream.listenerCount("error") === 0) stream.once("error", ignore);
    });
    return;
  }
  try {
    emitOutput(fd, text);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).syscall !== "write") throw error;
  }
}

const terminals: boolean[] = [];

export function stdioHasColors(fd: OutputFd): boolean {
  const isTerminal = (terminals[fd] ??= op_process("isatty", fd)) && stdio.redirect === undefined;
  return (isTerminal || op_env_get("FORCE_COLOR") !== null) && colors.colorDepth(environment.env) > 2;
}
