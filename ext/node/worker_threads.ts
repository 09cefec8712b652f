// `node:worker_threads`.

import type { ResourceLimits } from "node:worker_threads";
import { codedError, notSupported } from "../base/errors.ts";
import { hooks } from "../base/hooks.ts";
import { isMarkedAsUntransferable, markAsUncloneable, markAsUntransferable } from "../clone/marks.ts";
import { thisThread } from "../event_loop/thread.ts";
import { BroadcastChannel, broadcastEndpointOf } from "../workers/broadcast_channel.ts";
import { thisWorker } from "../workers/inside.ts";
import { locks } from "../workers/lock_manager.ts";
import { SHARE_ENV, Worker } from "../workers/node_worker.ts";
import { endpointOf, isMessagePort, MessageChannel, MessagePort } from "../workers/port.ts";
import { effectiveLimits, environmentData } from "../workers/thread.ts";
import defer * as messages from "../workers/thread_messages.ts";

function receiveMessageOnPort(port: unknown): { message: unknown } | undefined {
  const endpoint = isMessagePort(port) ? endpointOf(port) : broadcastEndpointOf(port);
  if (endpoint !== undefined) return endpoint.receive();
  throw codedError(TypeError, "ERR_INVALID_ARG_TYPE", 'The "port" argument must be a MessagePort instance');
}

const workerThreads = {
  isInternalThread: false,
  isMainThread: true,
  threadId: 0,
  threadName: "",
  parentPort: null as MessagePort | null,
  workerData: null as unknown,
  resourceLimits: {},
  locks,
  SHARE_ENV,
  Worker,
  MessageChannel,
  MessagePort,
  BroadcastChannel,
  receiveMessageOnPort,
  markAsUncloneable,
  markAsUntransferable,
  isMarkedAsUntransferable,
  getEnvironmentData: (key: unknown): unknown => environmentData.get(key),
  setEnvironmentData(key: unknown, value: unknown): void {
    if (value === undefined) environmentData.delete(key);
    else environmentData.set(key, value);
  },
  postMessageToThread: (id: number, value: unknown, transfer?: unknown, timeout?: number): Promise<void> =>
    messages.postMessageToThread(id, value, transfer, timeout),
  moveMessagePortToContext(): never {
    throw notSupported("moveMessagePortToContext");
  },
};

/** Fills in what differs in a worker, before its program starts. */
export function describeThisWorker(workerData: unknown, limits: ResourceLimits | undefined): void {
  workerThreads.isMainThread = false;
  workerThreads.threadId = thisThread.id;
  workerThreads.threadName = thisThread.name;
  workerThreads.parentPort = thisWorker.parentPort;
  workerThreads.workerData = workerData;
  workerThreads.resourceLimits = effectiveLimits(limits);
}

hooks.threadConnected = (id: number) => messages.acceptConnection(id);

export default workerThreads;
