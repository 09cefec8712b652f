// A child's life, from its start to its `close` event.

import { type Ending, op_child_process, op_process } from "ext:ops";
import { briefSystemError } from "../../base/errno.ts";
import { validateArray, validateObject, validateOneOf, validateString } from "../../base/validate.ts";
import { getAsyncContext } from "../../event_loop/async_context.ts";
import type { Hold } from "../../event_loop/liveness.ts";
import { offload } from "../../event_loop/loop.ts";
import { nextTick } from "../../event_loop/ticks.ts";
import type { ChildProcess } from "./child.ts";
import { own, signalName, spawnError, toRequest, toSignal, type Plan } from "./options.ts";
import { toChoices, toDescriptor } from "./stdio.ts";
import defer * as streams from "../net/descriptor_stream.ts";
import defer * as sockets from "../net/socket.ts";
import defer * as ipc from "./ipc.ts";

const ESRCH = -3;
/** ENFILE and EMFILE, which are reported as events, although there are no pipes then. */
const SHORTAGES = [-23, -24];
/** How many reads empty a channel whose other end has closed. */
const LAST_READS = 64;

/** Each child that has not been reaped, and so can be signalled. */
const living = new WeakMap<ChildProcess, { pid: number; hold: Hold }>();
/** Output that has been passed to another child, and so is not the parent's to drain. */
const passedOn = new WeakSet<object>();

function check(given: unknown): Plan {
  validateObject(given, "options");
  const plan = own(given) as Plan;
  const { args = [], envPairs = [] } = plan;
  validateOneOf(plan.serialization, "options.serialization", [undefined, "json", "advanced"]);
  validateArray(envPairs, "options.envPairs");
  validateString(plan.file, "options.file");
  validateArray(args, "options.args");
  return Object.assign(plan, { args, envPairs });
}

export function launch(child: ChildProcess, given: unknown): number {
  const plan = check(given);
  const choices = toChoices(plan.stdio || "pipe");
  const stdio = choices.map(toDescriptor);
  const channelAt = choices.indexOf("ipc");
  if (channelAt >= 0) {
    const mode = plan.serialization ?? "json";
    plan.envPairs = [...plan.envPairs, `NODE_CHANNEL_FD=${channelAt}`, `NODE_CHANNEL_SERIALIZATION_MODE=${mode}`];
  }
  Object.assign(child, { spawnfile: plan.file, spawnargs: plan.args });

  let link: ipc.Ipc | undefined;
  // The exit, and each pipe that the child can write to.
  let open = 1;
  const closeOne = () => --open === 0 && child.emit("close", child.exitCode, child.signalCode);

  function end(code: number | null, signal: string | null, error?: Error | null): void {
    // Its last messages come before its exit.
    for (let i = 0; i < LAST_READS && !error && link?.channel.read();) i++;
    Object.assign(child, { exitCode: code, signalCode: signal });
    child.stdin?.destroy();
    nextTick(() => {
      // Output that nobody reads would keep `close` from ever coming.
      for (const pipe of child.stdio ?? []) if (pipe?.readable && !passedOn.has(pipe)) pipe.resume();
    });
    try {
      if (error) child.emit("error", error);
      else child.emit("exit", code, signal);
    } finally {
      closeOne();
    }
  }

  const [pid, pipes] = start(child, plan, stdio, end);
  if (pid < 0) nextTick(end, pid, null, spawnError(pid, "spawn", plan));
  else nextTick(() => child.emit("spawn"));
  child.pid = pid < 0 ? undefined : pid;
  if (pipes === undefined) return pid;

  child.stdio = pipes.map((fd, index) => {
    if (fd === undefined || index === channelAt) return null;
    const pipe = new sockets.Socket({ fd, readable: index > 0 });
    if (index === 0) return pipe;
    open++;
    return pipe.on("close", closeOne);
  });
  [child.stdin, child.stdout, child.stderr] = child.stdio;
  if (channelAt >= 0) {
    open++;
    link = new ipc.Ipc(child, pipes[channelAt]!, plan.serialization, closeOne);
  }
  for (const choice of choices) if (choice._handle && choice.readable) stopReading(choice);
  return Math.min(pid, 0);
}

/** Leaves a stream's input to the child that it was passed to, until the program resumes it. */
function stopReading(stream: any): void {
  passedOn.add(stream);
  stream.pause();
  stream._handle.reading = false;
  stream._readableState.reading = false;
}

function start(
  child: ChildProcess,
  plan: Plan,
  stdio: number[],
  end: (code: number | null, signal: string | null, error: Error | null) => void,
): [pid: number, pipes?: (number | undefined)[]] {
  let started!: ReturnType<typeof start>;
  try {
    const hold = offload<Ending>(
      (token) => {
        started = op_child_process("spawn", toRequest(plan, stdio), token);
        // Nothing will complete the token.
        if (started[0] < 0) throw started;
      },
      (error, [code = null, signal] = [undefined, undefined]) => {
        living.delete(child);
        // What it wrote last is read in this same turn, and comes first.
        streams.inClosePhase(getAsyncContext(), () => end(code, signalName(signal), error));
      },
    );
    living.set(child, { pid: started[0], hold });
  } catch (error) {
    if (started !== undefined) return started;
    const { errno } = error as NodeJS.ErrnoException;
    if (SHORTAGES.includes(errno!)) return [errno!];
    throw errno === undefined ? error : briefSystemError(errno, "spawn");
  }
  return started;
}

export function kill(child: ChildProcess, given: unknown): boolean {
  const signal = given === 0 ? 0 : toSignal(given === undefined ? "SIGTERM" : given);
  const pid = living.get(child)?.pid;
  const status = pid === undefined ? ESRCH : op_process("kill", pid, signal);
  if (status === 0) child.killed = true;
  else if (status !== ESRCH) child.emit("error", briefSystemError(status, "kill"));
  return status === 0;
}

export function setReferenced(child: ChildProcess, referenced: boolean): void {
  const hold = living.get(child)?.hold;
  if (hold !== undefined) hold.referenced = referenced;
}
