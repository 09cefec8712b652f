// The soak: a seeded mix of everything that threads do, in which nothing may be lost, hang or leak.
//
//     weft --expose-gc tests/soak/run.mjs [SECONDS] [SEED] [SCENARIO]...
import { scenarios } from "./scenarios.mjs";
import { soak } from "./soak.mjs";

const [seconds = 60, seed = 1] = process.argv.slice(2, 4).map(Number);
const names = process.argv.slice(4);
if (!(seconds > 0) || !Number.isInteger(seed) || !names.every((name) => Object.hasOwn(scenarios, name))) {
  console.error(`Usage: weft --expose-gc run.mjs [SECONDS] [SEED] [${Object.keys(scenarios).join(" | ")}]...`);
  process.exit(2);
}
const chosen = names.length > 0 ? Object.fromEntries(names.map((name) => [name, scenarios[name]])) : scenarios;
await soak(chosen, { seconds, seed });
