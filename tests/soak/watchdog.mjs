// Ends the process if a round hangs. It is a thread of its own, as the one that hangs may be the main one.
import { setTimeout as sleep } from "node:timers/promises";
import { Worker, workerData } from "node:worker_threads";
import { cells } from "./cells.mjs";

/** A lane's cells. Its turn is odd while it is in a round. */
const [TURN, NAME, SEED] = [0, 1, 2];

export class Watchdog {
  #names;
  #lanes;
  #worker;

  constructor(names, lanes, patience) {
    this.#names = names;
    this.#lanes = Array.from({ length: lanes }, () => cells(3));
    this.#worker = new Worker(import.meta.filename, { workerData: { names, lanes: this.#lanes, patience } });
  }

  async watch(index, name, seed, round) {
    const lane = this.#lanes[index];
    lane.set([this.#names.indexOf(name), seed], NAME);
    Atomics.add(lane, TURN, 1);
    const result = await round();
    Atomics.add(lane, TURN, 1);
    return result;
  }

  close() {
    return this.#worker.terminate();
  }
}

async function keepWatch({ names, lanes, patience }) {
  for (;;) {
    const turns = lanes.map((lane) => Atomics.load(lane, TURN));
    await sleep(patience * 1000);
    const stuck = lanes.filter((lane, index) => turns[index] % 2 === 1 && Atomics.load(lane, TURN) === turns[index]);
    if (stuck.length === 0) continue;
    for (const lane of stuck) console.error(`${names[lane[NAME]]} hangs, in the round with seed ${lane[SEED]}`);
    // This prints the stack of every thread.
    process.kill(process.pid, "SIGQUIT");
    await sleep(2000);
    process.kill(process.pid, "SIGKILL");
  }
}

if (import.meta.main) await keepWatch(workerData);
