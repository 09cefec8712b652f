// Runs rounds of the scenarios side by side. Between epochs everything rests, and the process is measured.
import { availableParallelism } from "node:os";
import { random } from "../programs/clone/fixtures/values.mjs";
import { assertFlat, format, measure } from "./gauges.mjs";
import { Residents } from "./residents.mjs";
import { Watchdog } from "./watchdog.mjs";

/** Each round has threads of its own, so even two lanes for a core are many more threads than cores. */
const LANES = Math.min(Math.max(2 * availableParallelism(), 8), 16);

/** The seed fixes each lane's rounds and each round's choices, but not how the threads interleave. */
export async function soak(scenarios, { seconds, seed, epochs = 20, patience = 60, slacks = {} }) {
  const names = Object.keys(scenarios);
  const watchdog = new Watchdog([...names, "rest"], LANES, patience);
  const residents = new Residents();
  const totals = {};
  const count = (what, amount = 1) => (totals[what] = (totals[what] ?? 0) + amount);

  async function* lane(index) {
    const seeds = random(seed * LANES + index);
    for (let name = names[index % names.length]; ; name = seeds.pick(names)) {
      const roundSeed = seeds.below(2 ** 31);
      try {
        await watchdog.watch(index, name, roundSeed, () =>
          scenarios[name]({ rng: random(roundSeed), residents, count }),
        );
      } catch (cause) {
        throw new Error(`${name} failed, in the round with seed ${roundSeed}`, { cause });
      }
      yield count("rounds");
    }
  }

  const lanes = Array.from({ length: LANES }, (_, index) => lane(index));
  const samples = [];
  const start = performance.now();
  const elapsed = () => (performance.now() - start) / 1000;
  for (let epoch = 1; epoch <= epochs; epoch++) {
    const work = async (rounds) => {
      do await rounds.next();
      while (elapsed() < (seconds * epoch) / epochs);
    };
    await Promise.all(lanes.map(work));
    samples.push(await watchdog.watch(0, "rest", 0, () => measure(residents)));
    console.log(`${elapsed().toFixed(0).padStart(5)} s: ${totals.rounds} rounds; ${format(samples.at(-1))}`);
  }
  await watchdog.watch(0, "rest", 0, () => residents.close());
  await watchdog.close();
  for (const what of Object.keys(totals).sort())
    console.log(`${totals[what].toLocaleString("en").padStart(13)} ${what}`);
  assertFlat(samples, slacks);
}
