// `weft:host`.

import { op_host_call, op_host_data, op_host_ops } from "ext:ops";
import { unpack } from "../clone/decode.ts";
import { offload } from "../event_loop/loop.ts";
import { thisThread } from "../event_loop/thread.ts";
import { packForHost } from "./guest.ts";

function call(op: number, args: unknown[], token: number): number {
  packForHost(args);
  return op_host_call(op, token);
}

function callBlocking(op: number, args: unknown[]): Promise<unknown> {
  const { promise, resolve } = Promise.withResolvers();
  // The result is in the inbox only until the next message is.
  const settle = (error: Error | null, status?: number) =>
    resolve(error ? Promise.reject(error) : Promise.try(unpack, status!));
  return Promise.try(offload<number>, (token) => call(op, args, token), settle).then(() => promise);
}

const ops: Record<string, (...args: unknown[]) => unknown> = Object.create(null);
op_host_ops().forEach(([name, isBlocking], op) => {
  ops[name] = isBlocking ? (...args) => callBlocking(op, args) : (...args) => unpack(call(op, args, 0));
});

const status = thisThread.isMain ? op_host_data() : 0;

export default { data: status === 0 ? undefined : unpack(status), ops: Object.freeze(ops) };
