// Producers and consumers share two small channels, and many of their waits time out. Each parcel is taken once.
import assert from "node:assert/strict";
import { Channel, select } from "weft:sync";
import { cells } from "../cells.mjs";
import { Hand } from "../hand.mjs";
import { assertParcel, parcel } from "../parcels.mjs";

/** Tries `wait` with a short timeout, and then with none. */
async function impatiently(wait) {
  try {
    return await wait({ timeout: 0.1 });
  } catch (error) {
    if (error.name !== "TimeoutError") throw error;
    return wait({});
  }
}

export async function produce(channel, from, to, blocks) {
  for (let serial = from; serial < to; serial++) {
    const [message, transfer] = parcel(serial);
    await impatiently((options) => channel[blocks ? "sendSync" : "send"](message, { ...options, transfer }));
  }
}

export async function consume(channels, taken, blocks) {
  while (channels.length > 0) {
    const receive = (options) => (blocks ? channels[0].receiveSync(options) : select(channels, options));
    const { value, done, channel = channels[0] } = await impatiently(receive);
    if (done) {
      channels.splice(channels.indexOf(channel), 1);
      continue;
    }
    assertParcel(value);
    Atomics.add(taken, value.serial, 1);
  }
}

export async function channel({ rng, residents, count }) {
  // Only these may block, as they serve no other round.
  await using producer = new Hand();
  await using consumer = new Hand();
  const channels = [new Channel(1 + rng.below(4)), new Channel(1 + rng.below(32))];
  const each = 1 + rng.below(200);
  const taken = cells(3 * each);
  const anyResident = () => rng.pick(residents.hands);
  const produced = [producer, anyResident(), anyResident()].map((hand, index) =>
    hand.call(import.meta.url, produce, [rng.pick(channels), index * each, (index + 1) * each, hand === producer]),
  );
  const consumed = [consumer, anyResident(), anyResident()].map((hand) =>
    hand.call(import.meta.url, consume, [channels, taken, hand === consumer]),
  );
  await Promise.all([...consumed, Promise.all(produced).then(() => channels.forEach((channel) => channel.close()))]);
  taken.forEach((times, serial) => assert.equal(times, 1, `parcel ${serial} was taken ${times} times`));
  count("values through a channel", taken.length);
}
