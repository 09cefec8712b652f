// Each operation of `node:fs` is written once, as a generator that yields system calls and is sent
// their results. This file runs one in each of the three styles.

import { op_fs } from "ext:ops";
import { validateFunction } from "../../base/validate.ts";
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
  | [name: "write", fd: number, data: Data, position: number | bigint]
  | [name: "readFile", file: Path | number, flags: number, asText: boolean]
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
  | [name: "scandir" | "opendir", path: Path, raw: boolean, withKinds: boolean];

/** Only an asynchronous run can wait for a promise. */
export type Steps<T = void> = Generator<Call | Promise<unknown>, T, any>;
export type Operation<T = unknown> = (...args: any[]) => Steps<T>;

export function runSync<T>(steps: Steps<T>): T {
  let step = steps.next();
  while (!step.done) {
    const call = step.value as Call as [string, ...unknown[]];
    let result;
    try {
      result = op_fs(0, call[0], call[1], call[2], call[3], call[4]);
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
    if (Array.isArray(call)) offload((token) => op_fs(token, ...(call as [string, unknown])), resume);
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

export function runPromise<T>(steps: Steps<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    runAsync(steps, (error, result) => (error === null ? resolve(result!) : reject(error)));
  });
}

export const named = <F extends object>(name: string, method: F): F =>
  Object.defineProperty(method, "name", { value: name });

/** Removes the callback from the end of `args`. */
export function takeCallback(args: unknown[]): (error: Error | null, ...results: unknown[]) => void {
  const index = args.findLastIndex((argument) => argument !== undefined);
  const callback = args[index];
  validateFunction(callback, "cb");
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
  (operation: Operation) =>
  (...args: unknown[]): void => {
    const callback = takeCallback(args);
    runAsync(operation(...args), (error, result) => (result === undefined ? callback(error) : callback(null, result)));
  };
