import { job } from "../lib/job.mjs";

/** About 20 ms. */
export default function longJob(seed) {
  for (let i = 0; i < 20; i++) seed = job(seed);
  return seed;
}
