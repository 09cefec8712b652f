// Signals that can be transferred. The original stays usable, and its copy follows it through a port.

import { invalidArgType } from "../base/errors.ts";
import { markPlatformObject, type PlatformType } from "../base/platform_object.ts";
import { endpointOf, MessageChannel, type MessagePort } from "../workers/port.ts";
import { AbortController, AbortSignal, addAbortListener } from "./abort.ts";

export const abortSignalType: PlatformType<globalThis.AbortSignal, MessagePort> = {
  name: "AbortSignal",
  transfer(signal) {
    const { port1, port2 } = new MessageChannel();
    const forward = () => {
      try {
        port1.postMessage(signal.reason);
      } catch (error) {
        // The copy is still aborted, with the news that the reason could not be cloned.
        port1.postMessage(error instanceof Error ? error : undefined);
      }
      port1.close();
    };
    if (signal.aborted) forward();
    else port1.once("close", addAbortListener(signal, forward)[Symbol.dispose]);
    return { data: port2, ports: [port2] };
  },
  revive(port) {
    const controller = transferableAbortController();
    const early = endpointOf(port).receive();
    if (early === undefined) port.once("message", (reason) => controller.abort(reason)).unref();
    else controller.abort(early.message);
    return controller.signal as unknown as globalThis.AbortSignal;
  },
};

export function transferableAbortSignal(signal: unknown): AbortSignal {
  if (!(signal instanceof AbortSignal)) throw invalidArgType("signal", "AbortSignal", signal);
  markPlatformObject(signal, abortSignalType);
  return signal;
}

export function transferableAbortController(): AbortController {
  const controller = new AbortController();
  transferableAbortSignal(controller.signal);
  return controller;
}
