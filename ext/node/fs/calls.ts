// Each operation of `node:fs` is written once, as a generator that yields system calls and is sent
// their results. This file runs one in each of the three styles.

import { op_fs } from "ext:ops";
import { validateFunction } from "../../base/validate.ts";
import type { Hold } from "../../event_loop/liveness.ts";
import { offload } from "../../event_loop/loop.ts";
import { nextTick } from "../../event_loop/ticks.ts";

export type Path = string | Uint8Array;
export type Data = string | ArrayBufferView;

/** With `raw`, a name comes as an ArrayBuffer. A position of -1 is the file's own. */
export type Call =
  | [name: "open", path: Path, flags: number, mode: number, tracked: boolean]
  | [name: "openHandle", path: Path, flags: number, mode: number]
  | [name: "closeHandle", cell: Int32Array]
  | [name: "close" | "fsync" | "fdatasync", fd: number]
  // Synchronously, this fills the view and gives the count. Otherwise it gives the bytes.
  | [name: "read", fd: number, into: Uint8Array, position: number | bigint]
  | [name: "readChunk", fd: number, length: number, position: number]
  // Only synchronous. It fails with EAGAIN where it would have to wait.
  | [name: "readAvailable", fd: number, into: Uint8Array]
  | [name: "write", fd: number, data: Data, position: number | bigint]
  // Synchronously, bytes that fit are put in `scratch`, and this gives their count.
  | [name: "readFile", file: Path | number, flags: number, asText: boolean, scratch?: Uint8Array]
  | [name: "writeFile", file: Path | number, flags: number, mode: number, data: Data]
  | [name: "stat" | "lstat" | "fstat" | "statfs", file: Path | number, bigint: boolean, mayBeMissing: boolean]
  | [name: "access" | "chmod" | "fchmod" | "ftruncate", file: Path | number, value: number]
  | [name: "chown" | "lchown" | "fchown", file: Path | number, uid: number, gid: number]
  | [name: "utime" | "lutime" | "futime", file: Path | number, accessed: number, modified: number]
  | [name: "rename" | "link" | "symlink" | "copyfile", from: Path, to: Path, mode?: number]
  | [name: "exists" | "unlink" | "rmdir" | "rm", path: Path]
  | [name: "readlink" | "realpath" | "mkdtemp", path: Path, raw: boolean]
  | [name: "mkdir", path: Path, mode: number, recursive: boolean]
  | [name: "sleep", milliseconds: number]
  | [name: "scandir", path: Path, raw: boolean, withKinds: boolean]
  | [name: "opendir", path: Path]
  | [name: "entries", fd: number, raw: boolean]
  | [name: "inotify"]
  | [name: "watch", path: Path, inotify: number, events: number]
  | [name: "unwatch", inotify: number, watch: number];

/** Only an asynchronous run can wait for a promise. */
export type Steps<T = void> = Generator<Call | Promise<unknown>, T, any>;
export type Operation<T = unknown> = (...args: any[]) => Steps<T>;

export function callSync(call: Call): any {
  const [name, a, b, c, d] = call as [string, ...unknown[]];
  return op_fs(0, name, a, b, c, d);
}

export function callAsync(call: Call, done: (error: Error | null, result?: any) => void): Hold {
  const [name, a, b, c, d] = call as [string, ...unknown[]];
  return offload((token) => op_fs(token, name, a, b, c, d), done);
}

export function runSync<T>(steps: Steps<T>): T {
  let step = steps.next();
  while (!step.done) {
    let result;
    try {
      result = callSync(step.value as Call);
    } catch (error) {
      step = steps.throw(error);
      continue;
    }
    step = steps.next(result);
  }
  return step.value;
}

/** Throws what comes before the first call, which is the checks of arguments. All else goes to `done`. */
export function runAsync<T>(steps: Steps<T>, done: (error: Error | null, result?: T) => void): void {
  const resume = (error: Error | null, result?: unknown) => {
    let step;
    try {
      step = error === null ? steps.next(result) : steps.throw(error);
      if (!step.done) return start(step.value);
    } catch (thrown) {
      return done(thrown as Error);
    }
    done(null, step.value);
  };
  const start = (call: Call | Promise<unknown>): void => {
    if (Array.isArray(call)) callAsync(call, resume);
    else
      call.then(
        (result) => nextTick(resume, null, result),
        (error) => nextTick(resume, error ?? new Error()),
      );
  };
  const first = steps.next();
  if (first.done) nextTick(done, null, first.value);
  else start(first.value);
}

/** Rejects from within a chain of promises, where V8 can name the functions that await it. */
async function failWithStack(error: Error): Promise<never> {
  // By the second of these, the caller's promise has been chained to this one.
  await undefined;
  await undefined;
  if (error instanceof Error && "errno" in error) Error.captureStackTrace(error, failWithStack);
  throw error;
}

export function runPromise<T>(steps: Steps<T>): Promise<T> {
  return new Promise((resolve) => {
    runAsync(steps, (error, result) => resolve(error === null ? result! : failWithStack(error)));
  });
}

export const named = <F extends object>(name: string, method: F): F =>
  Object.defineProperty(method, "name", { value: name });

/** Removes the callback from the end of `args`. */
export function takeCallback(args: unknown[], name = "cb"): (error: Error | null, ...results: unknown[]) => void {
  const index = args.findLastIndex((argument) => argument !== undefined);
  const callback = args[index];
  validateFunction(callback, name);
  args.length = index;
  return callback;
}

/** An error that the callback style reports, where it would throw one about an argument. */
export function* fail(error: unknown): Steps<never> {
  yield Promise.resolve();
  throw error;
}

export const syncStyle =
  (operation: Operation) =>
  (...args: unknown[]) =>
    runSync(operation(...args));

export const promiseStyle =
  (operation: Operation) =>
  (...args: unknown[]) =>
    runPromise(operation(...args));

export const callbackStyle =
  (operation: Operation, callbackName?: string) =>
  (...args: unknown[]): void => {
    // A wrong argument is reported before a missing callback.
    if (!args.some((argument) => typeof argument === "function")) operation(...args).next();
    const callback = takeCallback(args, callbackName);
    runAsync(operation(...args), (error, result) => (result === undefined ? callback(error) : callback(null, result)));
  };
