// The channel of a process that was forked, to its parent.

import { op_env_get, op_env_set, op_net } from "ext:ops";
import process from "../process.ts";
import { Control, Ipc } from "./ipc.ts";
import defer * as cluster from "../cluster/in_worker.ts";

/** Reads a variable that was meant for this process, and not for its children. */
function take(name: string): string | null {
  const value = op_env_get(name);
  op_env_set(name, null);
  return value;
}

export function connectToParent(): void {
  const fd = parseInt(take("NODE_CHANNEL_FD")!, 10);
  const [serialization, workerId] = ["NODE_CHANNEL_SERIALIZATION_MODE", "NODE_UNIQUE_ID"].map(take);
  // The variable can come down through a program that knew nothing of it, and kept the socket back.
  if (op_net("adopt", fd) !== true) return;
  const { target } = new Ipc(process, fd, serialization);
  const control = target.channel!;

  // The channel keeps the process alive only while something listens to it.
  const EVENTS: unknown[] = ["message", "disconnect"];
  const update = () =>
    Control.suggest(
      control,
      EVENTS.some((name) => target.listenerCount(name as string) > 0),
    );
  target.on("newListener", (name) => EVENTS.includes(name) && Control.suggest(control, true));
  target.on("removeListener", (name) => EVENTS.includes(name) && update());
  update();
  if (workerId !== null) cluster.becomeWorker(Number(workerId));
}
