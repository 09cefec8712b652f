// `node:fs/promises`.

import { codedError } from "../../base/errors.ts";
import { named, promiseStyle, runPromise, type Operation } from "./calls.ts";
import { constants } from "./constants.ts";
import defer * as handles from "./file_handle.ts";
import defer * as globbing from "./glob.ts";
import { onPaths } from "./operations.ts";
import { mkdtempDisposable } from "./tree.ts";
import defer * as watching from "./watch.ts";

const promises: Record<string, any> = {
  constants,
  glob: (pattern: unknown, options?: unknown) => globbing.iterate(pattern, options),
  watch: (path: unknown, options?: unknown) => watching.iterate(path, options),
  async lchmod() {
    throw codedError(Error, "ERR_METHOD_NOT_IMPLEMENTED", "The lchmod() method is not implemented");
  },
};

const operations: Record<string, Operation> = {
  ...onPaths,
  open: (path, flags, mode) => handles.open(path, flags, mode),
  mkstemp: (prefix, options) => handles.mkstemp(prefix, options),
  mkdtempDisposable: (prefix, options) => mkdtempDisposable(prefix, options, Symbol.asyncDispose, runPromise),
};
for (const [name, operation] of Object.entries(operations)) promises[name] = named(name, promiseStyle(operation));

// These also take a FileHandle, and the last two an iterable or a stream of data.
for (const name of ["readFile", "writeFile", "appendFile"] as const) {
  const simple = promises[name];
  promises[name] = named(name, (file: any, ...args: any[]) => {
    if (typeof file?.fd === "number" && file instanceof handles.FileHandle) return file[name](args[0], args[1]);
    const isChunked = name !== "readFile" && typeof args[0] === "object" && !ArrayBuffer.isView(args[0]);
    return isChunked ? handles.writeChunks(file, args[0], args[1], name[0]) : simple(file, ...args);
  });
}

export default promises as typeof import("node:fs/promises");
