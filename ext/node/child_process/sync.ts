// `spawnSync`, and the two functions on it. Unlike Node's, a child gets only the three standard descriptors.

import { op_spawn_sync } from "ext:ops";
import { briefSystemError } from "../../base/errno.ts";
import { codedError, invalidArgType, invalidArgValue, notSupported, outOfRange } from "../../base/errors.ts";
import { validateBoolean, validateInteger, validateObject, validateString } from "../../base/validate.ts";
import { decode, MAX_INT32, pathText, toPath, type Options } from "../fs/arguments.ts";
import { encode } from "../fs/contents.ts";
import { signalNumber, signals } from "../os/constants.ts";
import process from "../process.ts";

const PIPE = -1;
const IGNORE = -2;

type Output = string | Buffer | null;

interface Result {
  error?: Error;
  status: number | null;
  signal: string | null;
  output: Output[] | null;
  pid: number;
  stdout: Output;
  stderr: Output;
}

function word(value: unknown, name: string): string {
  validateString(value, name);
  if (value.includes("\0")) throw invalidArgValue(name, value, "must be a string without null bytes");
  return value;
}

/** `args` may be left out. */
function normalize(args: unknown, options: unknown = {}): [string[], Options] {
  if (args !== undefined && args !== null && !Array.isArray(args)) {
    if (typeof args !== "object") throw invalidArgType("args", "object", args);
    [args, options] = [[], args];
  }
  validateObject(options, "options");
  return [((args ?? []) as unknown[]).map((arg, index) => word(`${arg}`, `args[${index}]`)), options];
}

function toStdio(stdio: unknown): number[] {
  const choices = typeof stdio === "string" ? [stdio, stdio, stdio] : stdio;
  if (!Array.isArray(choices)) throw invalidArgValue("stdio", stdio);
  if (choices.includes("ipc")) {
    throw codedError(Error, "ERR_IPC_SYNC_FORK", "IPC cannot be used with synchronous forks");
  }
  if (choices.slice(3).some((choice) => choice && choice !== "ignore")) {
    throw notSupported("A child's fourth descriptor");
  }
  return [0, 1, 2].map((index) => {
    const choice = choices[index] ?? "pipe";
    if (choice === "pipe" || choice === "overlapped") return PIPE;
    if (choice === "ignore") return IGNORE;
    const fd = choice === "inherit" ? index : (choice.fd ?? choice);
    if (Number.isInteger(fd) && fd >= 0 && fd <= MAX_INT32) return fd;
    throw invalidArgValue("stdio", choice);
  });
}

function toVariables(env: Record<string, unknown>): string[][] {
  const variables = [];
  // Inherited ones too, as in Node.
  for (const name in env) {
    const label = `options.env['${name}']`;
    if (env[name] !== undefined) variables.push([word(name, label), word(`${env[name]}`, label)]);
  }
  return variables;
}

function toRequest(file: string, args: string[], options: Options) {
  const { argv0, cwd, detached, env, gid, killSignal, maxBuffer, shell, stdio, timeout, uid } = options;
  if (typeof (shell ?? false) !== "boolean" && typeof shell !== "string") {
    throw invalidArgType("options.shell", ["boolean", "string"], shell);
  }
  if (shell) {
    [file, args] = [shell === true ? "/bin/sh" : word(shell, "options.shell"), ["-c", [file, ...args].join(" ")]];
  }
  for (const name of ["detached", "windowsHide", "windowsVerbatimArguments"]) {
    validateBoolean(options[name] ?? false, `options.${name}`);
  }
  validateInteger(uid ?? 0, "options.uid", 0, MAX_INT32);
  validateInteger(gid ?? 0, "options.gid", 0, MAX_INT32);
  validateInteger(timeout ?? 0, "timeout", 0);
  const limit = maxBuffer ?? (Object.hasOwn(options, "maxBuffer") ? Infinity : 1024 * 1024);
  if (typeof limit !== "number" || !(limit >= 0)) throw outOfRange("options.maxBuffer", "a positive number", maxBuffer);
  return {
    file,
    args,
    uid,
    gid,
    argv0: word(argv0 ?? file, "options.argv0"),
    cwd: pathText(toPath(cwd ?? "", "options.cwd")) || null,
    env: toVariables(env ?? process.env),
    stdio: toStdio(stdio ?? "pipe"),
    detached: detached ?? false,
    timeout: timeout ?? 0,
    maxBuffer: limit,
    killSignal: signalNumber(typeof killSignal === "string" ? killSignal.toUpperCase() : (killSignal ?? "SIGTERM")),
  };
}

export function spawnSync(file: unknown, givenArgs: unknown, givenOptions: unknown): Result {
  if (word(file, "file") === "") throw invalidArgValue("file", file, "cannot be empty");
  const [args, options] = normalize(givenArgs, givenOptions);
  const request = toRequest(file as string, args, options);
  const encoding = options.encoding === "buffer" ? null : options.encoding;
  const input = encode(options.input ?? "", encoding, "options.stdio[0]");
  if (options.input && request.stdio[0] === IGNORE) request.stdio[0] = PIPE;
  const failure = (errno: number) => ({
    error: Object.assign(briefSystemError(errno, `spawnSync ${request.file}`), {
      path: request.file,
      spawnargs: request.args,
    }),
  });
  let reply;
  try {
    reply = op_spawn_sync(request, input);
  } catch (error) {
    const { errno } = error as NodeJS.ErrnoException;
    if (errno === undefined) throw error;
    return { ...failure(errno), status: null, signal: null, output: null, pid: 0, stdout: null, stderr: null };
  }
  const [pid, status = null, number, errno, ...bytes] = reply;
  const [stdout, stderr] = bytes.map((each, i) => (request.stdio[i + 1] === PIPE ? decode(each, encoding) : null));
  const signal = Object.keys(signals).find((name) => signals[name] === number) ?? null;
  const output = [null, stdout, stderr];
  return { ...(errno !== undefined && failure(errno)), status, signal, output, pid, stdout, stderr };
}

export function execFileSync(file: unknown, givenArgs: unknown, givenOptions: unknown): Output {
  const [args, options] = normalize(givenArgs, givenOptions ?? undefined);
  const result = spawnSync(file, args, options);
  if (!options.stdio && result.stderr?.length) process.stderr.write(result.stderr);
  if (result.error === undefined && result.status === 0) return result.stdout;
  const complaint = result.stderr?.length ? `\n${result.stderr}` : "";
  throw Object.assign(result.error ?? new Error(`Command failed: ${[file, ...args].join(" ")}${complaint}`), result);
}

export function execSync(command: unknown, options?: Options): Output {
  const shell = typeof options?.shell === "string" ? options.shell : true;
  return execFileSync(word(command, "command"), [], { ...options, shell });
}
