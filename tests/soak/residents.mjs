// The threads that last for the whole soak, so that what they keep of each round adds up.
import { Pool, pool } from "weft:pool";
import { Barrier } from "weft:sync";
import { sumOf } from "./cells.mjs";
import { Hand } from "./hand.mjs";

export const SMALL_HEAP = { maxOldGenerationSizeMb: 24, maxYoungGenerationSizeMb: 2 };

/** Collects this thread's garbage, and returns the bytes left. A barrier keeps a pool's workers to a task each. */
export function collect(barrier) {
  barrier?.waitSync();
  gc();
  return process.memoryUsage().heapUsed;
}

function collectIn(pool) {
  const { size } = pool.stats();
  const barrier = new Barrier(size);
  return Array.from({ length: size }, () => pool.run(collect, [barrier]));
}

export class Residents {
  /** Several rounds use each at once, so none may block for long. */
  hands = Array.from({ length: 4 }, () => new Hand());
  /** Tasks kill the workers of this pool. Those of the process-wide one stay. */
  fragilePool = new Pool({ size: 3, resourceLimits: SMALL_HEAP });

  async collect() {
    const inHands = this.hands.map((hand) => hand.call(import.meta.url, collect));
    return sumOf(await Promise.all([...inHands, ...collectIn(pool), ...collectIn(this.fragilePool)]));
  }

  async close() {
    await Promise.all([...this.hands, this.fragilePool].map((resident) => resident[Symbol.asyncDispose]()));
  }
}
