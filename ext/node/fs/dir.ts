// `fs.opendir`. Entries are read 32 KiB at a time, whatever `bufferSize` says.

import { codedError, invalidThis, missingArgs } from "../../base/errors.ts";
import { validateBoolean, validateFunction, validateInteger } from "../../base/validate.ts";
import { nextTick } from "../../event_loop/ticks.ts";
import { decode, isRaw, toOptions, toPath, type Options } from "./arguments.ts";
import { runPromise, runSync, type Path, type Steps } from "./calls.ts";
import { Dirent } from "./stats.ts";
import { join } from "./tree.ts";

export class Dir {
  readonly #path: Path;
  readonly #options: Options;
  /** The directory being read, with the cell that owns its descriptor: see `descriptors.rs`. */
  #current: { path: Path; cell: Int32Array } | undefined;
  /** The unread entries of the last batch, last first. */
  #entries: Dirent[] = [];
  #subdirectories: Path[] = [];
  #closed = false;
  /** The asynchronous calls that have not finished, and the last of them. */
  #pending = 0;
  #last: Promise<unknown> | undefined;

  constructor(handle: ArrayBufferLike, path: Path, options: Options) {
    if (handle === undefined) throw missingArgs("handle");
    this.#current = { path, cell: new Int32Array(handle) };
    this.#path = path;
    this.#options = options;
  }

  get path(): Path {
    if (!(#path in this)) throw invalidThis("Dir");
    return this.#path;
  }

  #checkOpen(): void {
    if (this.#closed) throw codedError(Error, "ERR_DIR_CLOSED", "Directory handle was closed");
  }

  *#read(): Steps<Dirent | null> {
    this.#checkOpen();
    const { encoding, recursive } = this.#options;
    while (this.#entries.length === 0) {
      if (this.#current === undefined) {
        const path = this.#subdirectories.pop();
        if (path === undefined) return null;
        this.#current = { path, cell: new Int32Array(yield ["opendir", path]) };
      }
      const { path, cell } = this.#current;
      const batch = yield ["entries", cell[0], isRaw(encoding)];
      if (batch === undefined) yield* this.#release();
      for (let i = (batch?.length ?? 0) - 2; i >= 0; i -= 2) {
        const entry = new Dirent(decode(batch[i], encoding), batch[i + 1], path);
        this.#entries.push(entry);
        if (recursive && entry.isDirectory()) this.#subdirectories.push(join(path, decode(batch[i], "buffer")));
      }
    }
    return this.#entries.pop()!;
  }

  *#release(): Steps {
    const cell = this.#current?.cell;
    this.#current = undefined;
    if (cell !== undefined) yield ["closeHandle", cell];
  }

  *#close(mayBeClosed: boolean): Steps {
    if (!mayBeClosed) this.#checkOpen();
    this.#closed = true;
    this.#entries = [];
    yield* this.#release();
  }

  #now<T>(steps: Steps<T>): T {
    if (this.#pending === 0) return runSync(steps);
    const message = "Cannot do synchronous work on directory handle with concurrent asynchronous operations";
    throw codedError(Error, "ERR_DIR_CONCURRENT_OPERATION", message);
  }

  /** Runs `steps` after the calls before it, and reports to `callback`, or else through a promise. */
  #inTurn<T>(steps: Steps<T>, callback?: unknown): Promise<T> | undefined {
    if (callback !== undefined) validateFunction(callback, "callback");
    const run = () => runPromise(steps).finally(() => this.#pending--);
    const result = (this.#last = this.#pending++ === 0 ? run() : this.#last!.then(run, run));
    if (callback === undefined) return result;
    result.then(
      (value) => nextTick(callback, null, value),
      (error) => nextTick(callback, error),
    );
    return undefined;
  }

  readSync(): Dirent | null {
    return this.#now(this.#read());
  }

  closeSync(): void {
    this.#now(this.#close(false));
  }

  read(callback?: unknown): Promise<Dirent | null> | undefined {
    return this.#inTurn(this.#read(), callback);
  }

  close(callback?: unknown): Promise<void> | undefined {
    return this.#inTurn(this.#close(false), callback);
  }

  async *entries(): AsyncGenerator<Dirent> {
    try {
      for (let entry; (entry = (this.#pending === 0 && this.#entries.pop()) || (await this.read()));) yield entry;
    } finally {
      await this[Symbol.asyncDispose]();
    }
  }

  [Symbol.asyncIterator](): AsyncGenerator<Dirent> {
    return this.entries();
  }

  [Symbol.dispose](): void {
    this.#now(this.#close(true));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#inTurn(this.#close(true));
  }
}

export function* opendir(path: unknown, given?: unknown): Steps<Dir> {
  const directory = toPath(path);
  const { bufferSize = 32, encoding, recursive = false } = toOptions(given);
  validateInteger(bufferSize, "options.bufferSize", 1, 2 ** 32 - 1);
  validateBoolean(recursive, "options.recursive");
  return new Dir(yield ["opendir", directory], directory, { encoding, recursive });
}
