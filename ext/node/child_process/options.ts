// Checks what all the ways to start a child are given, and puts it in one form.

import { briefSystemError } from "../../base/errno.ts";
import { codedError, invalidArgType, invalidArgValue } from "../../base/errors.ts";
import {
  validateBoolean,
  validateInteger,
  validateNumber,
  validateObject,
  validateString,
} from "../../base/validate.ts";
import { MAX_INT32, pathText, toPath, type Options } from "../fs/arguments.ts";
import { signals } from "../os/constants.ts";
import process from "../process.ts";

export type { Options };

/** The program's options, with those that say what to run worked out. */
export interface Plan extends Options {
  file: string;
  /** From the name by which the child knows itself. */
  args: string[];
  envPairs: string[];
}

export function word(value: unknown, name: string): string {
  validateString(value, name);
  if (value.includes("\0")) throw invalidArgValue(name, value, "must be a string without null bytes");
  return value;
}

/** Inherits nothing, so that a property planted on `Object.prototype` cannot choose a shell or a user. */
export const own = (...sources: unknown[]): Options => Object.assign(Object.create(null), ...sources);

/** `args` may be left out. */
export function argsAndOptions(args: unknown, options: unknown = {}): [string[], Options] {
  if (args !== undefined && args !== null && !Array.isArray(args)) {
    if (typeof args !== "object") throw invalidArgType("args", "object", args);
    [args, options] = [[], args];
  }
  validateObject(options, "options");
  return [Array.from((args ?? []) as unknown[], (arg, index) => word(`${arg}`, `args[${index}]`)), own(options)];
}

export function toEnvPairs(env: Record<string, unknown>): string[] {
  const pairs = [];
  // Inherited ones too, as in Node.
  for (const name in env) {
    const value = env[name];
    if (value === undefined) continue;
    const label = `options.env['${name}']`;
    pairs.push(`${word(name, label)}=${word(`${value}`, label)}`);
  }
  return pairs;
}

let warnedOfShell = false;

function throughShell(shell: true | string, file: string, args: string[]): [string, string[]] {
  if (args.length > 0 && !warnedOfShell) {
    warnedOfShell = true;
    process.emitWarning(
      "Passing args to a child process with shell option true can lead to security vulnerabilities, " +
        "as the arguments are not escaped, only concatenated.",
      "DeprecationWarning",
      "DEP0190",
    );
  }
  return [shell === true ? "/bin/sh" : word(shell, "options.shell"), ["-c", [file, ...args].join(" ")]];
}

export function toPlan(givenFile: unknown, givenArgs: unknown, givenOptions: unknown): Plan {
  const command = word(givenFile, "file");
  if (command === "") throw invalidArgValue("file", command, "cannot be empty");
  const [words, options] = argsAndOptions(givenArgs, givenOptions);
  const { argv0, cwd, env, gid, shell, uid } = options;
  if (typeof (shell ?? false) !== "boolean" && typeof shell !== "string") {
    throw invalidArgType("options.shell", ["boolean", "string"], shell);
  }
  for (const name of ["detached", "windowsHide", "windowsVerbatimArguments"]) {
    validateBoolean(options[name] ?? false, `options.${name}`);
  }
  validateInteger(uid ?? 0, "options.uid", 0, MAX_INT32);
  validateInteger(gid ?? 0, "options.gid", 0, MAX_INT32);
  validateInteger(options.timeout ?? 0, "timeout", 0);
  const [file, args] = shell ? throughShell(shell, command, words) : [command, words];
  return Object.assign(options, {
    file,
    args: [word(argv0 ?? file, "options.argv0"), ...args],
    cwd: pathText(toPath(cwd ?? "", "options.cwd")),
    envPairs: toEnvPairs(env || process.env),
  });
}

/** The options of `exec` and `execSync`, as those of `execFile`. */
export function withShell(options?: Options): Options {
  const copy = own(options);
  return Object.assign(copy, { shell: typeof copy.shell === "string" ? copy.shell : true });
}

/** What Rust's `Request` holds. */
export function toRequest({ file, args, cwd, envPairs, uid, gid, detached }: Plan, stdio: number[]): object {
  return own({ file, args, cwd: cwd || null, envPairs, stdio, uid, gid, detached: Boolean(detached) });
}

export function toMaxBuffer(options: Options): number {
  const limit = options.maxBuffer ?? ("maxBuffer" in options ? Infinity : 1024 * 1024);
  validateNumber(limit, "options.maxBuffer", 0);
  return limit;
}

export const signalName = (number: unknown): string | null =>
  Object.keys(signals).find((name) => signals[name] === number) ?? null;

/** Stricter than `process.kill`: a number must be that of a named signal. */
export function toSignal(signal: unknown): number {
  const name = typeof signal === "string" ? signal.toUpperCase() : signalName(signal);
  if (name !== null && Object.hasOwn(signals, name)) return signals[name];
  throw codedError(TypeError, "ERR_UNKNOWN_SIGNAL", `Unknown signal: ${String(signal)}`);
}

export function toKillSignal({ killSignal }: Options): number {
  if (typeof (killSignal ??= "SIGTERM") !== "string" && typeof killSignal !== "number") {
    throw invalidArgType("options.killSignal", ["string", "number"], killSignal);
  }
  return toSignal(killSignal);
}

export function spawnError(errno: number, call: string, { file, args }: Plan): NodeJS.ErrnoException {
  return Object.assign(briefSystemError(errno, `${call} ${file}`), { path: file, spawnargs: args.slice(1) });
}
