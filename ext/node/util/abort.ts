// `util.aborted`.

import { invalidArgType } from "../../base/errors.ts";
import { validateAbortSignal } from "../../base/validate.ts";

const forgotten = new FinalizationRegistry<() => void>((stopListening) => stopListening());

/** Apart from `aborted`, so that no closure holds the resource. */
function listen(signal: AbortSignal, listener: () => void): () => void {
  signal.addEventListener("abort", listener, { once: true });
  return () => signal.removeEventListener("abort", listener);
}

/** Resolves when `signal` aborts, unless `resource` has been collected by then. */
export async function aborted(signal: AbortSignal, resource: object): Promise<void> {
  if (signal === undefined) throw invalidArgType("signal", "AbortSignal", signal);
  validateAbortSignal(signal, "signal");
  if (Object(resource) !== resource) throw invalidArgType("resource", "Object", resource);
  if (signal.aborted) return;
  const { promise, resolve } = Promise.withResolvers<void>();
  const owner = new WeakRef(resource);
  forgotten.register(
    resource,
    listen(signal, () => owner.deref() && resolve()),
  );
  return promise;
}
