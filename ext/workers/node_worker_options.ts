// The arguments of Node's `Worker`, checked.

import type { ResourceLimits, WorkerOptions } from "node:worker_threads";
import { op_file_path, op_file_url } from "ext:ops";
import { codedError, invalidArgType } from "../base/errors.ts";
import { validateArray, validateString } from "../base/validate.ts";
import { toTransferList } from "../clone/clone.ts";
import type { Entry } from "../loader/entry.ts";
import { flags, parseFlags } from "../event_loop/flags.ts";
import process from "../node/process.ts";
import { DEFAULT_NAME, type ThreadOptions } from "./thread.ts";

const LIMITS = ["maxYoungGenerationSizeMb", "maxOldGenerationSizeMb", "codeRangeSizeMb", "stackSizeMb"] as const;

const isUrl = (value: any): value is URL => typeof value?.href === "string" && typeof value.protocol === "string";

function toEntry(filename: unknown, isSource: boolean | undefined): Entry {
  if (isSource) {
    if (typeof filename === "string") return { kind: "eval", source: filename, name: "[worker eval]" };
    const message = `The property 'options.eval' must be false when 'filename' is not a string. Received ${isSource}`;
    throw codedError(TypeError, "ERR_INVALID_ARG_VALUE", message);
  }
  if (isUrl(filename)) {
    if (filename.protocol === "data:") return { kind: "url", url: filename.href };
    return { kind: "file", path: op_file_path(filename.href) };
  }
  if (typeof filename !== "string") throw invalidArgType("filename", ["string", "URL"], filename);
  if (filename.startsWith("/")) return { kind: "file", path: filename };
  if (/^\.\.?\//.test(filename)) return { kind: "file", path: op_file_path(op_file_url(filename)) };
  const scheme = /^(file:\/\/|data:)/.exec(filename)?.[0];
  const hint = scheme === undefined ? "" : ` Wrap ${scheme} URLs with \`new URL\`.`;
  const rule =
    "The worker script or module filename must be an absolute path or a relative path starting with './' or '../'.";
  throw codedError(TypeError, "ERR_WORKER_PATH", `${rule}${hint} Received "${filename}"`);
}

function toEnv(env: unknown): [string, string][] | undefined {
  if (env === undefined || env === null) return undefined;
  if (typeof env !== "object")
    throw invalidArgType("options.env", ["object", "undefined", "null", "worker_threads.SHARE_ENV"], env);
  return Object.entries(env).map(([name, value]) => [name, `${value}`]);
}

export function toLimits(given: ResourceLimits | undefined): ResourceLimits | undefined {
  if (typeof given !== "object" || given === null) return undefined;
  return Object.fromEntries(
    LIMITS.filter((name) => typeof given[name] === "number").map((name) => [name, given[name]]),
  );
}

export function toThreadOptions(filename: unknown, options: WorkerOptions, sharesEnv: boolean): ThreadOptions {
  if (options.execArgv) validateArray(options.execArgv, "options.execArgv");
  if (options.argv) validateArray(options.argv, "options.argv");
  if (options.name) validateString(options.name, "options.name");
  const settings: ThreadOptions = {
    entry: toEntry(filename, options.eval),
    name: options.name ? options.name.trim() : DEFAULT_NAME,
    args: options.argv?.map(String) ?? [],
    env: sharesEnv ? "shared" : toEnv(options.env),
    workerData: options.workerData,
    transferList: toTransferList(options.transferList),
    resourceLimits: toLimits(options.resourceLimits),
    hasStdin: Boolean(options.stdin),
    captured: { 1: Boolean(options.stdout), 2: Boolean(options.stderr) },
    trackUnmanagedFds: options.trackUnmanagedFds ?? true,
  };
  const nodeOptions = Array.isArray(settings.env)
    ? settings.env.find(([name]) => name === "NODE_OPTIONS")?.[1]
    : undefined;
  const ownOptions = nodeOptions !== undefined && nodeOptions !== process.env.NODE_OPTIONS;
  if (options.execArgv) {
    settings.execArgv = options.execArgv.map(String);
    settings.flags = parseFlags(
      settings.execArgv,
      Array.isArray(settings.env) ? nodeOptions : process.env.NODE_OPTIONS,
    );
  } else if (ownOptions) {
    settings.flags = parseFlags(flags.words, nodeOptions);
  }
  return settings;
}
