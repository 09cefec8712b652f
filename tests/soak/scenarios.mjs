// Each scenario is one round: an async function of `{ rng, residents, count }` that checks its own accounts.
import { channel } from "./scenarios/channel.mjs";
import { iteration } from "./scenarios/iteration.mjs";
import { lifetime } from "./scenarios/lifetime.mjs";
import { locks } from "./scenarios/locks.mjs";
import { broadcast, relay } from "./scenarios/ports.mjs";
import { tasks } from "./scenarios/tasks.mjs";

export const scenarios = { lifetime, relay, broadcast, tasks, iteration, locks, channel };
