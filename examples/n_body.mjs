// Simulates gravity among many bodies, in shared memory. Each thread moves its own share, and a barrier
// keeps the threads in step.
//
//     weft examples/n_body.mjs [BODIES]

import { Pool } from "weft:pool";
import { Barrier } from "weft:sync";
import { compare, size } from "./lib/compare.mjs";

const STEPS = 100;
const DT = 0.001;

/**
 * `positions` and `velocities` have three numbers for each body. This thread owns those from `start` to `end`.
 * @param {Float64Array} positions
 * @param {Float64Array} velocities
 * @param {number} start
 * @param {number} end
 * @param {Barrier} barrier
 */
function simulate(positions, velocities, start, end, barrier) {
  for (let step = 0; step < STEPS; step++) {
    for (let i = start * 3; i < end * 3; i += 3) {
      let [ax, ay, az] = [0, 0, 0];
      for (let j = 0; j < positions.length; j += 3) {
        const dx = positions[j] - positions[i];
        const dy = positions[j + 1] - positions[i + 1];
        const dz = positions[j + 2] - positions[i + 2];
        const squared = dx * dx + dy * dy + dz * dz + 0.01;
        const pull = DT / (squared * Math.sqrt(squared));
        ax += dx * pull;
        ay += dy * pull;
        az += dz * pull;
      }
      velocities[i] += ax;
      velocities[i + 1] += ay;
      velocities[i + 2] += az;
    }
    barrier.waitSync(); // Nobody moves a body until all have read the positions,
    for (let i = start * 3; i < end * 3; i++) positions[i] += velocities[i] * DT;
    barrier.waitSync(); // and nobody reads them again until all have moved.
  }
}

/** @param {number} threads @param {number} bodies */
async function runOn(threads, bodies) {
  const shared = () => new Float64Array(new SharedArrayBuffer(bodies * 3 * 8));
  const [positions, velocities] = [shared(), shared()];
  positions.forEach((_, index) => (positions[index] = Math.sin(index * index)));

  // Tasks that block on each other need a worker each, so they get a pool of their own.
  await using pool = new Pool({ size: threads });
  const barrier = new Barrier(threads);
  /** @param {number} thread */
  const edge = (thread) => Math.floor((bodies * thread) / threads);
  /** @param {unknown} _ @param {number} thread */
  const share = (_, thread) => pool.run(simulate, [positions, velocities, edge(thread), edge(thread + 1), barrier]);
  await Promise.all(Array.from({ length: threads }, share));
  return positions;
}

const bodies = size(2000);
await compare(
  () => runOn(1, bodies),
  () => runOn(navigator.hardwareConcurrency, bodies),
);
