// flags: --expose-gc
// A few seconds of `make soak`, and its loads at a small size.
import { loads } from "../../soak/loads.mjs";
import { scenarios } from "../../soak/scenarios.mjs";
import { soak } from "../../soak/soak.mjs";

// So short a run is still warming up, and has few samples.
const slacks = { "MiB resident": 128, "MiB of heaps": 16, threads: 8 };
await soak(scenarios, { seconds: 4, seed: 1, epochs: 8, patience: 30, slacks });
for (const load of Object.values(loads)) await load(10, () => {});
console.log("ok");
