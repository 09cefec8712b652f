// `node:fs`: the synchronous and callback styles of the operations in `fs/`.

import { lacking } from "../base/errors.ts";
import { defineLazy } from "../base/lazy.ts";
import { validateFunction } from "../base/validate.ts";
import { toTime } from "./fs/arguments.ts";
import {
  callbackStyle,
  named,
  runAsync,
  runPromise,
  runSync,
  syncStyle,
  takeCallback,
  type Operation,
} from "./fs/calls.ts";
import { constants } from "./fs/constants.ts";
import { close, openAsBlob, read, readFileSync, readv, write, writev } from "./fs/contents.ts";
import defer * as copying from "./fs/copy.ts";
import { Dir } from "./fs/dir.ts";
import defer * as globbing from "./fs/glob.ts";
import { exists } from "./fs/metadata.ts";
import { onDescriptors, onPaths } from "./fs/operations.ts";
import defer * as promises from "./fs/promises.ts";
import { Dirent, Stats } from "./fs/stats.ts";
import { ReadStream, WriteStream } from "./fs/stream_classes.ts";
import { mkdtempDisposable } from "./fs/tree.ts";
import defer * as watching from "./fs/watch.ts";
import defer * as polling from "./fs/watch_file.ts";

const PROMISIFIED = Symbol.for("nodejs.util.promisify.custom");

const fs: Record<string, any> = { constants, Dir, Dirent, ReadStream, Stats, WriteStream, _toUnixTimestamp: toTime };

function define(name: string, withCallback: object, sync: object): void {
  fs[name] = named(name, withCallback);
  fs[`${name}Sync`] = named(`${name}Sync`, sync);
}

const glob = (pattern: unknown, options?: unknown) => globbing.glob(pattern, options);

for (const [name, operation] of Object.entries<Operation>({ ...onPaths, ...onDescriptors, glob })) {
  define(name, callbackStyle(operation, name === "opendir" ? "callback" : "cb"), syncStyle(operation));
}

// Their results are a count and the buffer. A callback gets both, and a synchronous call the count.
for (const [name, operation] of Object.entries<Operation<object>>({ read, readv, write, writev })) {
  const withCallback = (...args: unknown[]) => {
    const callback = takeCallback(args);
    runAsync(operation(...args), (error, result) => {
      callback(error, ...(result ? Object.values(result) : [0, args[1]]));
    });
  };
  const count = name.startsWith("read") ? "bytesRead" : "bytesWritten";
  define(name, withCallback, (...args: unknown[]) => (runSync(operation(...args)) as Record<string, number>)[count]);
  fs[name][PROMISIFIED] = (...args: unknown[]) => runPromise(operation(...args));
}

function rethrow(error: Error | null): void {
  if (error) throw error;
}

Object.assign(fs, {
  close(fd: unknown, callback: unknown = rethrow): void {
    validateFunction(callback, "cb");
    runAsync(close(fd), (error) => callback(error));
  },
  exists(path: unknown, callback: unknown): void {
    validateFunction(callback, "cb");
    runAsync(exists(path), (_, found) => callback(found));
  },
  readFileSync,
  existsSync: (path: unknown) => runSync(exists(path)),
  cpSync: (from: unknown, to: unknown, options?: unknown) => runSync(copying.cp(from, to, options, false)),
  // Not arrows, as programs call these two with `new`.
  createReadStream: function (path: unknown, options?: unknown) {
    return new ReadStream(path, options);
  },
  createWriteStream: function (path: unknown, options?: unknown) {
    return new WriteStream(path, options);
  },
  mkdtempDisposableSync: (prefix: unknown, options?: unknown) =>
    runSync(mkdtempDisposable(prefix, options, Symbol.dispose, runSync)),
  openAsBlob: (path: unknown, options?: unknown) => runPromise(openAsBlob(path, options)),
  openAsBlobSync: (path: unknown, options?: unknown) => runSync(openAsBlob(path, options)),
  watch: (path: unknown, options?: unknown, listener?: unknown) => watching.watch(path, options, listener),
  watchFile: (path: unknown, options: unknown, listener?: unknown) => polling.watchFile(path, options, listener),
  unwatchFile: (path: unknown, listener?: unknown) => polling.unwatchFile(path, listener),
  FileReadStream: ReadStream,
  FileWriteStream: WriteStream,
  ...lacking("fs", "Utf8Stream"),
});
fs.exists[PROMISIFIED] = named("exists", (path: unknown) => runPromise(exists(path)));
fs.realpath.native = fs.realpath;
fs.realpathSync.native = fs.realpathSync;

defineLazy(fs, "promises", () => promises.default);

/** By these, a stream can tell whether the program has replaced a function. */
export const originals = { read: fs.read };

export default fs as typeof import("node:fs");
