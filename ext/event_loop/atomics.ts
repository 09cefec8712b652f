import { op_atomics_wait } from "ext:ops";
import { hot } from "../base/hot.ts";
import { NOTIFICATION, OUTSIDE } from "./loop.ts";

const { apply } = Reflect;
const { then } = Promise.prototype;

const notified = () => hot.expect(NOTIFICATION, 0);
const notifiedOrTimedOut = () => hot.expect(OUTSIDE, 0);

/**
 * Has `Atomics.wait` spin briefly before it sleeps, and tell the other threads that its core is free.
 * Both kinds of wait become known to the search for deadlocks.
 */
export function installAtomicsWait(atomics: Atomics): void {
  const { wait: sleep, waitAsync: enlist } = atomics;
  const { wait, waitAsync } = {
    wait: (array: unknown, index: unknown, value: unknown, timeout: unknown) =>
      op_atomics_wait(sleep, array, index, value, timeout),
    waitAsync(array: Int32Array, index: number, value: number, timeout?: number) {
      const result = enlist(array, index, value, timeout);
      if (result.async) {
        const isEndless = timeout === undefined || timeout === Infinity || Number.isNaN(timeout);
        hot.expect(isEndless ? NOTIFICATION : OUTSIDE, 1);
        apply(then, result.value, [isEndless ? notified : notifiedOrTimedOut]);
      }
      return result;
    },
  };
  // In a context of `node:vm`, they must not lead to the main context's `Function`.
  for (const method of [wait, waitAsync]) Object.setPrototypeOf(method, Object.getPrototypeOf(sleep));
  Object.defineProperties(atomics, { wait: { value: wait }, waitAsync: { value: waitAsync } });
}
