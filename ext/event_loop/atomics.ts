import { op_atomics_wait } from "ext:ops";

/** Has `Atomics.wait` spin briefly before it sleeps, and tell the other threads that its core is free. */
export function installAtomicsWait(): void {
  const sleep = Atomics.wait;
  const { wait } = {
    wait: (array: unknown, index: unknown, value: unknown, timeout: unknown) =>
      op_atomics_wait(sleep, array, index, value, timeout),
  };
  Object.defineProperty(Atomics, "wait", { value: wait });
}
