// `fs.opendir`. Unlike Node's, a `Dir` takes the whole listing when it is opened, and holds no descriptor.

import { codedError, invalidThis, missingArgs } from "../../base/errors.ts";
import { validateFunction, validateInteger } from "../../base/validate.ts";
import { nextTick } from "../../event_loop/ticks.ts";
import { toOptions, toPath } from "./arguments.ts";
import type { Path, Steps } from "./calls.ts";
import type { Dirent } from "./stats.ts";
import { list } from "./tree.ts";

/** Does `action` now, and reports to `callback`, or else through a promise. */
function report<T>(action: () => T, callback: unknown): Promise<T> | undefined {
  if (callback !== undefined) validateFunction(callback, "callback");
  const result = new Promise<T>((resolve) => resolve(action()));
  if (callback === undefined) return result;
  result.then(
    (value) => nextTick(callback, null, value),
    (error) => nextTick(callback, error),
  );
  return undefined;
}

export class Dir {
  #path: Path;
  /** The unread entries, last first. There are none once it is closed. */
  #entries: Dirent[] | undefined;

  constructor(path: Path, entries: Dirent[]) {
    if (path === undefined) throw missingArgs("path");
    this.#path = path;
    this.#entries = entries.reverse();
  }

  get path(): Path {
    if (!(#path in this)) throw invalidThis("Dir");
    return this.#path;
  }

  #open(): Dirent[] {
    if (this.#entries === undefined) throw codedError(Error, "ERR_DIR_CLOSED", "Directory handle was closed");
    return this.#entries;
  }

  readSync(): Dirent | null {
    return this.#open().pop() ?? null;
  }

  closeSync(): void {
    this.#open();
    this.#entries = undefined;
  }

  read(callback?: unknown): Promise<Dirent | null> | undefined {
    return report(() => this.readSync(), callback);
  }

  close(callback?: unknown): Promise<void> | undefined {
    return report(() => this.closeSync(), callback);
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Dirent> {
    try {
      for (let entry; (entry = this.readSync()) !== null;) yield entry;
    } finally {
      this.#entries = undefined;
    }
  }

  [Symbol.dispose](): void {
    this.#entries = undefined;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#entries = undefined;
  }
}

export function* opendir(path: unknown, given?: unknown): Steps<Dir> {
  const directory = toPath(path);
  const { bufferSize = 32, encoding, recursive } = toOptions(given);
  validateInteger(bufferSize, "options.bufferSize", 1, 2 ** 32 - 1);
  const entries = yield* list("opendir", directory, { encoding, recursive, withFileTypes: true });
  return new Dir(directory, entries as Dirent[]);
}
