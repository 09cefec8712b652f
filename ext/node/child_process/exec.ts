// `execFile` and `exec`, which gather a child's output for a callback.

import { codedError } from "../../base/errors.ts";
import { systemErrors } from "../../base/errno.ts";
import { validateFunction } from "../../base/validate.ts";
import { clearTimeout, setTimeout } from "../../event_loop/timers.ts";
import { Buffer } from "../buffer/buffer.ts";
import type { ChildProcess } from "./child.ts";
import { argsAndOptions, own, toMaxBuffer, toPlan, withShell, word, type Options } from "./options.ts";
import { start } from "./spawn.ts";

type Output = string | Buffer;
type Callback = (error: Error | null, stdout: Output, stderr: Output) => void;

/** Any of the three may be left out. */
function sortArguments(rest: unknown[]): [string[], Options, Callback | undefined] {
  const [first] = rest;
  if (first !== undefined && first !== null && !Array.isArray(first)) {
    rest.unshift(typeof first === "object" || typeof first === "function" ? [] : first);
  }
  if (typeof rest[1] === "function") rest.splice(1, 0, undefined);
  const [args, options, callback] = rest.map((each) => each ?? undefined);
  if (callback !== undefined) validateFunction(callback, "callback");
  return [...argsAndOptions(args, options), callback as Callback];
}

/** Keeps what `stream` gives, up to `limit` bytes. Returns a function that joins it. */
function gather(stream: any, encoding: BufferEncoding | undefined, limit: number, overflow: () => void): () => Output {
  const chunks: Output[] = [];
  let room = limit;
  if (encoding) stream?.setEncoding(encoding);
  stream?.on("data", (chunk: Output) => {
    if (room < 0) return;
    const size = Buffer.byteLength(chunk, stream.readableEncoding ?? undefined);
    chunks.push(size > room ? chunk.slice(0, room) : chunk);
    if ((room -= size) < 0) overflow();
  });
  // The program may have set an encoding itself.
  return () => (encoding || stream?.readableEncoding ? chunks.join("") : Buffer.concat(chunks as Buffer[]));
}

export function execFile(file: unknown, ...rest: unknown[]): ChildProcess {
  const [args, given, callback] = sortArguments(rest);
  const options = own({ encoding: "utf8" }, given);
  const plan = toPlan(file, args, options);
  const limit = toMaxBuffer(options);
  const encoding = Buffer.isEncoding(options.encoding ?? "") ? (options.encoding as BufferEncoding) : undefined;
  const child = start(Object.assign(plan, { stdio: "pipe", timeout: 0 }));
  const cmd = [file, ...args].join(" ");
  let failure: Error | undefined;
  let finished = false;

  // The pipes are closed too, as the child's own children may hold them open.
  function stopReading(): void {
    child.stdout?.destroy();
    child.stderr?.destroy();
  }

  function kill(): void {
    stopReading();
    child.kill(options.killSignal ?? undefined);
  }

  const timer = options.timeout > 0 ? setTimeout(kill, options.timeout) : undefined;
  const outputs = (["stdout", "stderr"] as const).map((name) =>
    gather(child[name], encoding, limit, () => {
      failure ??= codedError(RangeError, "ERR_CHILD_PROCESS_STDIO_MAXBUFFER", `${name} maxBuffer length exceeded`);
      kill();
    }),
  );

  function finish(code: number | null, signal: string | null): void {
    if (finished) return;
    finished = true;
    clearTimeout(timer);
    if (callback === undefined) return;
    const [stdout, stderr] = outputs.map((join) => join());
    if (code !== 0 || signal !== null) {
      const facts = { code: systemErrors.get(code!)?.[0] ?? code, killed: child.killed, signal };
      failure ??= Object.assign(new Error(`Command failed: ${cmd}\n${stderr}`), facts);
    }
    callback(failure === undefined ? null : Object.assign(failure, { cmd }), stdout, stderr);
  }

  child.on("close", finish);
  child.on("error", (error: Error) => {
    failure = error;
    stopReading();
    finish(null, null);
  });
  return child;
}

export function exec(command: unknown, options?: unknown, callback?: unknown): ChildProcess {
  if (typeof options === "function") [options, callback] = [undefined, options];
  return execFile(word(command, "command"), [], withShell(options as Options), callback);
}

/** What `util.promisify` makes of either. */
export function promised(run: (...args: any[]) => ChildProcess, args: unknown[]): Promise<object> {
  const { promise, resolve, reject } = Promise.withResolvers<object>();
  const child = run(...args, (error: Error | null, stdout: Output, stderr: Output) => {
    if (error === null) resolve({ stdout, stderr });
    else reject(Object.assign(error, { stdout, stderr }));
  });
  return Object.assign(promise, { child });
}
