/**
 * How the loop calls the program's code. A pool's worker replaces `invoke`, so that one task's callback
 * can be interrupted without unwinding the loop.
 */
export const callbacks = {
  invoke: Reflect.apply as (callback: (...args: any[]) => unknown, receiver: unknown, args: readonly unknown[]) => any,
};

export const NO_ARGUMENTS: readonly unknown[] = [];
