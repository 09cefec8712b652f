// Parcels through `pool.map`, `pool.stream` and an actor, often left part of the way through.
import assert from "node:assert/strict";
import { pool } from "weft:pool";
import { cells } from "../cells.mjs";
import { assertParcel, parcel } from "../parcels.mjs";
import { makeParcel } from "./tasks.mjs";

export function* parcels(total, ends) {
  try {
    for (let serial = 0; serial < total; serial++) yield parcel(serial)[0];
  } finally {
    Atomics.add(ends, 0, 1);
  }
}

export class Dispenser {
  #serial = 0;

  next() {
    return parcel(this.#serial++)[0];
  }
}

export async function iteration({ rng, count }) {
  const total = 1 + rng.below(200);
  const wanted = rng.below(2) === 0 ? total : 1 + rng.below(total);
  async function take(source) {
    let serial = 0;
    for await (const message of source) {
      assertParcel(message, serial++);
      if (serial === wanted && wanted < total) break;
    }
    assert.equal(serial, wanted);
    count("values from maps, streams and actors", wanted);
  }

  const serials = Array.from({ length: total }, (_, serial) => serial);
  const ends = cells(1);
  await using actor = await pool.actor(Dispenser);
  const sources = [pool.map(serials, makeParcel), pool.stream(parcels, [total, ends]), serials.map(() => actor.next())];
  await Promise.all(sources.map(take));
  assert.equal(ends[0], 1, "the generator's finally block did not run once");
}
