// `spawnSync`, and the two functions on it.

import { op_child_process } from "ext:ops";
import { codedError } from "../../base/errors.ts";
import { decode } from "../fs/arguments.ts";
import { encode } from "../fs/contents.ts";
import process from "../process.ts";
import { argsAndOptions, signalName, spawnError, toKillSignal, toMaxBuffer, toPlan, toRequest } from "./options.ts";
import { withShell, word, type Options } from "./options.ts";
import { PIPE, toChoices, toDescriptor } from "./stdio.ts";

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

export function spawnSync(file: unknown, args: unknown, options: unknown): Result {
  const plan = toPlan(file, args, options);
  const limits = { timeout: plan.timeout ?? 0, maxBuffer: toMaxBuffer(plan), killSignal: toKillSignal(plan) };
  const choices = toChoices(plan.stdio ?? "pipe");
  if (choices.includes("ipc")) {
    throw codedError(Error, "ERR_IPC_SYNC_FORK", "IPC cannot be used with synchronous forks");
  }
  const stdio = choices.map(toDescriptor);
  const encoding = plan.encoding === "buffer" ? null : plan.encoding;
  const input = encode(plan.input ?? "", encoding, "options.stdio[0]");
  if (plan.input) stdio[0] = PIPE;
  const failure = (errno: number) => ({ error: spawnError(errno, "spawnSync", plan) });
  let reply;
  try {
    reply = op_child_process("spawnSync", toRequest(plan, stdio), limits, input);
  } catch (error) {
    const { errno } = error as NodeJS.ErrnoException;
    if (errno === undefined) throw error;
    return { ...failure(errno), status: null, signal: null, output: null, pid: 0, stdout: null, stderr: null };
  }
  const [pid, [status = null, signal], errno, bytes] = reply;
  const output = bytes.map((each, fd) => (fd > 0 && stdio[fd] === PIPE ? decode(each, encoding) : null));
  const [, stdout, stderr] = output;
  return {
    ...(errno !== undefined && failure(errno)),
    status,
    signal: signalName(signal),
    output,
    pid,
    stdout,
    stderr,
  };
}

export function execFileSync(file: unknown, givenArgs: unknown, givenOptions: unknown): Output {
  const [args, options] = argsAndOptions(givenArgs, givenOptions ?? undefined);
  const result = spawnSync(file, args, options);
  if (!options.stdio && result.stderr?.length) process.stderr.write(result.stderr);
  if (result.error === undefined && result.status === 0) return result.stdout;
  const complaint = result.stderr?.length ? `\n${result.stderr}` : "";
  throw Object.assign(result.error ?? new Error(`Command failed: ${[file, ...args].join(" ")}${complaint}`), result);
}

export function execSync(command: unknown, options?: Options): Output {
  return execFileSync(word(command, "command"), [], withShell(options));
}
