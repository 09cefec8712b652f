// The global scope of a Web Worker.

import { defineLazy } from "../base/lazy.ts";
import { toTransferList } from "../clone/clone.ts";
import { setImmediate } from "../event_loop/immediates.ts";
import process from "../node/process.ts";
import { defineEventHandler, LISTENERS_CHANGED, makeEventTarget } from "../web/event_target.ts";
import { Endpoint } from "./endpoint.ts";
import { EventReceiver } from "./port.ts";
import defer * as classes from "./web_scope_classes.ts";

export function installWebScope(portId: number, name: string): void {
  const self = makeEventTarget(globalThis);
  const endpoint = new Endpoint(portId, new EventReceiver(self));
  defineEventHandler(self, "message");
  defineEventHandler(self, "messageerror");
  Object.defineProperty(self, LISTENERS_CHANGED, { value: endpoint.followListeners.bind(endpoint) });
  for (const type of ["WorkerGlobalScope", "DedicatedWorkerGlobalScope"] as const)
    defineLazy(self, type, () => classes[type], false);
  Object.assign(self, {
    self,
    name,
    postMessage: (value: unknown, transfer: unknown = undefined) => endpoint.post(value, toTransferList(transfer)),
    /** The running task finishes, and no further message is delivered. */
    close() {
      endpoint.flowing = false;
      setImmediate(() => process.exit());
    },
  });
}
