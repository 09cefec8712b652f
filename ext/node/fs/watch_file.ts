// `fs.watchFile`, which polls a file's status.

import { validateFunction, validateInteger } from "../../base/validate.ts";
import { nextTick } from "../../event_loop/ticks.ts";
import { clearTimeout, setTimeout } from "../../event_loop/timers.ts";
import posix from "../path/posix.ts";
import { pathText, toPath, type Options } from "./arguments.ts";
import { callAsync } from "./calls.ts";
import { BigIntStats, Stats } from "./stats.ts";
import { FileWatcher, HOLD } from "./watcher.ts";

/** Of the fields in `stats.ts`: reading a file is no change. */
const ACCESS_TIME = [10, 11];
const FIELDS = 18;

/** By absolute path. */
const watchers = new Map<string, StatWatcher>();

class StatWatcher extends FileWatcher {
  readonly #path: string;
  readonly #interval: number;
  readonly #bigint: boolean;
  #timer: ReturnType<typeof setTimeout> | undefined;
  /** The status when the file was last seen. */
  #last: any[] | undefined;
  #isMissing = false;

  constructor(path: string, { bigint, interval = 5007, persistent = true }: Options) {
    super();
    validateInteger(interval, "interval", 0, 2 ** 32 - 1);
    this.#path = path;
    this.#interval = Math.min(interval, 2 ** 31 - 1);
    this.#bigint = Boolean(bigint);
    this[HOLD].referenced = Boolean(persistent);
    this[HOLD].active = true;
    this.#poll();
  }

  #poll(): void {
    callAsync(["stat", this.#path, this.#bigint, true], (_, fields) => this.#compare(fields)).referenced = false;
  }

  #compare(fields: any[] | undefined): void {
    if (!this[HOLD].active) return;
    this.#timer = setTimeout(() => this.#poll(), this.#interval).unref();
    const last = this.#last;
    const differs = (field: unknown, index: number) => field !== last![index] && !ACCESS_TIME.includes(index);
    const changed = this.#isMissing !== (fields === undefined) || (last !== undefined && fields?.some(differs));
    this.#isMissing = fields === undefined;
    this.#last = fields ?? last;
    if (changed) this.emit("change", this.#toStats(fields), this.#toStats(last));
  }

  /** A missing file's are all zero. */
  #toStats(fields: any[] = Array(FIELDS).fill(this.#bigint ? 0n : 0)): object {
    return new (this.#bigint ? BigIntStats : Stats)(fields);
  }

  stop(): void {
    if (!this[HOLD].active) return;
    this[HOLD].active = false;
    clearTimeout(this.#timer);
    watchers.delete(this.#path);
    nextTick(() => this.emit("stop"));
  }
}

const locate = (path: unknown): string => posix.resolve(pathText(toPath(path, "filename")));

export function watchFile(path: unknown, options: unknown, listener?: unknown): StatWatcher {
  const file = locate(path);
  if (typeof options !== "object" || options === null) [options, listener] = [{}, listener ?? options];
  validateFunction(listener, "listener");
  if (!watchers.has(file)) watchers.set(file, new StatWatcher(file, options as Options));
  return watchers.get(file)!.on("change", listener);
}

export function unwatchFile(path: unknown, listener?: any): void {
  const watcher = watchers.get(locate(path));
  if (typeof listener === "function") watcher?.removeListener("change", listener);
  else watcher?.removeAllListeners("change");
  if (watcher?.listenerCount("change") === 0) watcher.stop();
}
