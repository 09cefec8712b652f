/** Where the built-ins tell `ext/diagnose` what they do. In an ordinary run, none is there. */
export const probes = {
  /** Under `weft check`: other threads may run before this operation does. */
  step: undefined as ((operation: string) => void) | undefined,
  /** Under `weft check`: `node:vm` has made a context, with this `Atomics`. */
  context: undefined as ((atomics: Atomics) => void) | undefined,
  /** The loop is about to run a callback of this kind. With none, the last one and its microtasks are done. */
  task: undefined as ((kind?: string) => void) | undefined,
};
