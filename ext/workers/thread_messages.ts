// `postMessageToThread`. Each message gets a channel of its own, which also carries the answer.

import { op_channel, op_thread_connect } from "ext:ops";
import { codedError } from "../base/errors.ts";
import { validateInteger, validateNumber } from "../base/validate.ts";
import { toTransferList } from "../clone/clone.ts";
import { thisThread } from "../event_loop/thread.ts";
import { clearTimeout, setTimeout } from "../event_loop/timers.ts";
import process from "../node/process.ts";
import { Endpoint } from "./endpoint.ts";

const FAILURES = {
  FAILED: "Cannot find the destination thread or listener",
  ERRORED: "The destination thread threw an error while processing the message",
  TIMEOUT: "Sending a message to another thread timed out",
  SAME_THREAD: "Cannot sent a message to the same thread",
};

type Failure = keyof typeof FAILURES;

const failure = (kind: Failure) => codedError(Error, `ERR_WORKER_MESSAGING_${kind}`, FAILURES[kind]);

export async function postMessageToThread(
  id: number,
  value: unknown,
  transfer?: unknown,
  timeout?: number,
): Promise<void> {
  if (typeof transfer === "number" && timeout === undefined) [transfer, timeout] = [undefined, transfer];
  validateInteger(id, "threadId", 0, 2 ** 31 - 1);
  if (timeout !== undefined) validateNumber(timeout, "timeout", 0);
  if (id === thisThread.id) throw failure("SAME_THREAD");
  const { promise, resolve } = Promise.withResolvers<Failure | undefined>();
  const [near, far] = op_channel();
  const fail = () => resolve("FAILED");
  const endpoint = new Endpoint(near, { message: resolve, error: fail, closed: fail });
  endpoint.flowing = endpoint.hold.referenced = true;
  const timer = timeout === undefined || timeout >= 2 ** 31 ? undefined : setTimeout(resolve, timeout, "TIMEOUT");
  try {
    op_thread_connect(id, far);
    endpoint.post([value, thisThread.id], toTransferList(transfer));
    const outcome = await promise;
    if (outcome !== undefined) throw failure(outcome);
  } finally {
    clearTimeout(timer);
    endpoint.close();
  }
}

export function acceptConnection(id: number): void {
  const endpoint = new Endpoint(id, {
    message([value, source]: [unknown, number]) {
      try {
        endpoint.post(process.emit("workerMessage", value, source) ? undefined : "FAILED");
      } catch {
        endpoint.post("ERRORED");
      }
    },
    error: () => endpoint.post("ERRORED"),
  });
  endpoint.flowing = true;
}
