// `fs.watch` and `fsPromises.watch`. A recursive watch has one of inotify's on each directory, and follows no link.

import { abortedBy, codedError, invalidArgType, invalidArgValue } from "../../base/errors.ts";
import { Queue } from "../../base/queue.ts";
import {
  validateBoolean,
  validateFunction,
  validateInteger,
  validateObject,
  validateOneOf,
} from "../../base/validate.ts";
import { getAsyncContext, setAsyncContext } from "../../event_loop/async_context.ts";
import { nextTick } from "../../event_loop/ticks.ts";
import defer * as abort from "../../web/abort.ts";
import { Buffer } from "../buffer/buffer.ts";
import defer * as globs from "../path/glob.ts";
import posix from "../path/posix.ts";
import process from "../process.ts";
import { pathText, toOptions, toPath, type Options } from "./arguments.ts";
import { callSync, runSync, type Path } from "./calls.ts";
import { constants } from "./constants.ts";
import defer * as inotify from "./inotify.ts";
import { realpath, join } from "./tree.ts";
import { FileWatcher, HOLD } from "./watcher.ts";

/** What a directory answers when it has gone, or is not ours to read. The rest of the tree is still watched. */
const SKIPPED = ["ENOENT", "ENOTDIR", "EACCES"];

type Test = (name: string) => unknown;

function toTest(ignore: unknown, name: string): Test {
  if (typeof ignore === "function") return ignore as Test;
  if (ignore instanceof RegExp) return (file) => file.search(ignore) >= 0;
  if (typeof ignore !== "string") throw invalidArgType(name, ["string", "RegExp", "Function"], ignore);
  if (ignore === "") throw invalidArgValue(name, ignore, "must be a non-empty string");
  const matches = globs.compile(ignore);
  return ignore.includes("/") ? matches : (file) => matches(posix.basename(file));
}

/** A watched directory. Its children's keys are their names' bytes. */
interface Branch {
  stop(): void;
  children: Map<string, Branch>;
}

function prune(branch: Branch | undefined): void {
  branch?.stop();
  branch?.children.forEach(prune);
}

class FSWatcher extends FileWatcher {
  readonly #path: Path;
  readonly #encoding: Options["encoding"];
  readonly #ignored: Test[];
  /** For a recursive watch, where the tree is, whatever the working directory becomes. */
  #top: Path | undefined;
  readonly #context = getAsyncContext();
  #root: Branch | undefined;
  #onAbort: Disposable | undefined;

  constructor(path: Path, options: Options) {
    super();
    const { encoding, ignore, persistent = true, recursive, signal, throwIfNoEntry = true } = options;
    validateBoolean(persistent, "options.persistent");
    validateBoolean(recursive ?? false, "options.recursive");
    this.#path = path;
    this.#encoding = encoding;
    this.#ignored = [ignore ?? []].flat().map((each) => toTest(each, "options.ignore"));
    try {
      this.#root = this.#watch(path, Buffer.alloc(0));
      if (recursive) {
        this.#top = runSync(realpath(path, "buffer"));
        this.#descend(this.#root, Buffer.alloc(0), []);
      }
    } catch (error: any) {
      prune(this.#root);
      this.#root = undefined;
      if (error.code === "ENOENT" && !throwIfNoEntry) return;
      throw Object.assign(error, { filename: error.path });
    }
    this[HOLD].referenced = persistent;
    this[HOLD].active = true;
    if (signal) this.#onAbort = abort.addAbortListener(signal, () => this.close());
  }

  #watch(path: Path, relative: Path): Branch {
    const branch: Branch = {
      stop: inotify.subscribe(path, (notice) => this.#onNotice(branch, relative, notice)),
      children: new Map(),
    };
    return branch;
  }

  #isIgnored(relative: Path): boolean {
    return this.#ignored.some((test) => test(pathText(relative)));
  }

  /** Watches the directories under `branch`, and adds all that is there to `found`. */
  #descend(branch: Branch, relative: Path, found: Path[]): void {
    const listing = unlessSkipped(() => callSync(["scandir", join(this.#top!, relative), true, true])) ?? [];
    for (let i = 0; i < listing.length; i += 2) {
      const name = Buffer.from(listing[i]);
      found.push(join(relative, name));
      if (listing[i + 1] === constants.UV_DIRENT_DIR) this.#adopt(branch, name, found.at(-1)!, found);
    }
  }

  #adopt(parent: Branch, name: Buffer, relative: Path, found: Path[]): void {
    const key = name.toString("latin1");
    if (this.#isIgnored(relative)) return;
    const branch = unlessSkipped(() => this.#watch(join(this.#top!, relative), relative));
    if (branch === undefined) return;
    // It may have replaced another, or have been found already by a listing.
    prune(parent.children.get(key));
    parent.children.set(key, branch);
    this.#descend(branch, relative, found);
  }

  #onNotice(branch: Branch, directory: Path, { kind, name, isDirectory }: inotify.Notice): void {
    // A directory's parent reports what happens to it.
    if (name.length === 0 && branch !== this.#root) return;
    setAsyncContext(this.#context);
    const relative = name.length === 0 ? Buffer.from(posix.basename(pathText(this.#path))) : join(directory, name);
    // What was put in a new directory before its watch began gives no notice.
    const found = [relative];
    try {
      if (this.#top !== undefined && kind === "lost") {
        this.#descend(branch, directory, []);
      } else if (this.#top !== undefined && isDirectory && kind === "came") {
        this.#adopt(branch, name, relative, found);
      } else if (isDirectory && kind === "went") {
        prune(branch.children.get(name.toString("latin1")));
        branch.children.delete(name.toString("latin1"));
      }
    } catch (error) {
      this.emit("error", error);
    }
    if (kind === "lost") return void this.emit("change", "rename", null);
    for (const file of found as Buffer[]) {
      if (this.#root === undefined || this.#isIgnored(file)) continue;
      const filename = this.#encoding === "buffer" ? file : file.toString(this.#encoding ?? "utf8");
      this.emit("change", kind === "changed" ? "change" : "rename", filename);
    }
  }

  close(): void {
    if (this.#root === undefined) return;
    prune(this.#root);
    this.#root = undefined;
    this[HOLD].active = false;
    this.#onAbort?.[Symbol.dispose]();
    nextTick(() => this.emit("close"));
  }
}

function unlessSkipped<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (SKIPPED.includes((error as NodeJS.ErrnoException).code!)) return undefined;
    throw error;
  }
}

export function watch(path: unknown, options: unknown, listener?: any): FSWatcher {
  if (typeof options === "function") listener = options;
  if (listener) validateFunction(listener, "listener");
  const settings = toOptions(options);
  const watcher = new FSWatcher(toPath(path, "filename"), settings);
  return listener ? watcher.on("change", listener) : watcher;
}

export async function* iterate(path: unknown, options: unknown = {}): AsyncGenerator<object> {
  if (typeof options !== "string") validateObject(options, "options");
  const { maxQueue = 2048, overflow = "ignore", signal } = toOptions(options);
  validateInteger(maxQueue, "options.maxQueue");
  validateOneOf(overflow, "options.overflow", ["ignore", "error", "throw"]);
  if (signal?.aborted) throw abortedBy(signal);
  const unread = new Queue<object>();
  let failure: Error | undefined;
  let wake = (): void => {};
  const fail = (error: Error) => {
    failure ??= error;
    wake();
  };
  const watcher = watch(path, options, (eventType: string, filename: unknown) => {
    const full = `fs.watch maxQueue of ${maxQueue} exceeded`;
    if (unread.size < maxQueue) unread.push({ __proto__: null, eventType, filename });
    else if (overflow === "ignore") process.emitWarning(full);
    else fail(codedError(Error, "ERR_FS_WATCH_QUEUE_OVERFLOW", full));
    wake();
  });
  watcher.on("error", fail).on("close", () => wake());
  try {
    for (;;) {
      if (signal?.aborted) throw abortedBy(signal);
      if (unread.size > 0) yield unread.shift();
      else if (failure !== undefined) throw failure;
      else await new Promise<void>((resolve) => (wake = resolve));
    }
  } finally {
    watcher.close();
  }
}
