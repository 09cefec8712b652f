// The main table.
//
// A row has a `name`, a `title`, and the `command` (a file of ../programs, and its arguments) that measures it.
// Weft's `target` is a ratio to the best peer, or to the one named by `against`. Optionally:
//   metric     which of the program's figures to take: "time" (the default), "latency", "memory" or "share"
//   external   time the whole process, which must print this text
//   processes  how many processes make one round, for figures that a process yields only once
//   once       one round only: the program has a fixed size, and is long
//   runtimes   the only runtimes that the row applies to

import { fileRows } from "./files.mjs";
import { httpRows } from "./http.mjs";
import { pipelineRows } from "./pipeline.mjs";

const WEB = ["weft", "deno", "bun"]; // Node has no Web Worker.
const NO_WORSE_THAN_NODE = { target: 1, against: "node" };
const NO_LOSS = { target: 0.95, against: "node" };
const SHARE_OF_LINEAR = { metric: "share", runtimes: ["weft"] };
const MILLION = { once: true, runtimes: ["weft", "node"] };

const row = (name, title, command, rest) => ({ name, title, command: command.split(" "), ...rest });

const rows = [
  row("round-trip", "Round trip, small nested object", "round_trip.mjs small", { target: 10 }),
  row("round-trip-web", "The same, with a Web Worker", "round_trip.mjs small web", { target: 10, runtimes: WEB }),
  row("transfer", "1 MiB transferred, there and back", "round_trip.mjs transferred", { target: 10 }),
  row("atomics", "Atomics.notify, then waitAsync for the answer", "atomics.mjs", { target: 4 }),
  row("stream", "One-way stream, per message", "stream.mjs", { target: 2 }),
  row("records", "10,000 records, there and back", "round_trip.mjs records", { target: 2 }),
  row("rich-records", "2,000 records of Map, Set, Date, BigInt, bytes", "round_trip.mjs rich", { target: 2 }),
  row("string", "1 MiB string, there and back", "round_trip.mjs string", { target: 2 }),
  row("bytes", "1 MiB Uint8Array copied, there and back", "round_trip.mjs bytes", { target: 2 }),
  row("broadcast", "Broadcast to 4 workers, per message", "broadcast.mjs", { target: 2 }),
  row("ring", "A message round a ring of 8 workers", "ring.mjs", { target: 1.2 }),
  row("clone", "structuredClone, small nested object", "clone.mjs", { target: 1.1 }),

  row("spawn", "worker_threads: spawn, message, exit", "spawn.mjs 1", { target: 5 }),
  row("spawn-16", "The same, 16 at once", "spawn.mjs 16", { target: 4 }),
  row("spawn-web", "Web Worker to first message, 5 ms apart", "spawn_web.mjs", { target: 2, runtimes: WEB }),
  row("spawn-web-cold", "The same, as a process's first worker", "spawn_web.mjs cold", { processes: 5, runtimes: WEB }),
  row("idle-memory", "Memory of an idle worker_threads worker", "idle_memory.mjs", { target: 1.5, metric: "memory" }),
  row("idle-memory-web", "Memory of an idle Web Worker", "idle_memory.mjs web", { metric: "memory", runtimes: WEB }),

  row("piscina", "Tiny task, unmodified piscina", "pool.mjs piscina 1000", { target: 2 }),
  row("pool", "Tiny task, a bare two-worker pool", "pool.mjs bare 1000"),
  row("run", "pool.run, 5,000 in flight; peers: a bare pool", "pool.mjs bare 5000 built-in", { target: 2 }),
  row("run-piscina", "The same; peers: piscina", "pool.mjs piscina 5000 built-in", { target: 25 }),
  row("run-one", "pool.run, one at a time; peers: piscina", "pool.mjs piscina 1 built-in", { target: 10 }),
  row("for-range", "forRange on uneven work, share of linear speed-up", "for_range.mjs", SHARE_OF_LINEAR),
  row("sort", "sort of 10 million doubles; peers: their own", "sort.mjs", { target: 4 }),
  row("lock", "Mutex, uncontended; Node: on Atomics", "lock.mjs 1", NO_WORSE_THAN_NODE),
  row("lock-contended", "The same, two threads contending", "lock.mjs 2", NO_WORSE_THAN_NODE),
  row("channel", "Channel, per number; Node: a ring on Atomics", "channel.mjs", NO_WORSE_THAN_NODE),

  row("check", "weft check, per schedule of two workers", "check.mjs", { runtimes: ["weft"] }),

  row("immediate", "setImmediate chain, per step", "chain.mjs setImmediate", { target: 2 }),
  row("next-tick", "process.nextTick chain, per step", "chain.mjs nextTick", { target: 1.2, against: "node" }),
  row("start", "Process start to exit", "hello.mjs", { target: 1.3, against: "deno", external: "hello", processes: 9 }),

  row("cpu-bound", "CPU-bound jobs, one worker per core", "cpu_bound.mjs 1", NO_LOSS),
  row("oversubscribed", "CPU-bound jobs, four workers per core", "cpu_bound.mjs 4", NO_LOSS),
  row("sparse-cpu", "CPU per round trip, one every 2 ms", "sparse.mjs", NO_WORSE_THAN_NODE),
  row("first-of-shape", "The first message of a shape", "first_of_shape.mjs", NO_WORSE_THAN_NODE),
  row("shapes", "A million shapes, per message", "shapes.mjs", { ...NO_WORSE_THAN_NODE, ...MILLION }),
  row("shapes-memory", "A million shapes, peak growth in memory", "shapes.mjs", { metric: "memory", ...MILLION }),
];

export const main = {
  rows: [...rows, ...fileRows, ...httpRows, ...pipelineRows],
  runtimes: ["weft", "node", "deno", "bun"],
  rounds: 3,
  time: 350,
};
