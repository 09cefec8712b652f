// What a program writes for itself on `Atomics` when its runtime has no lock and no channel.

const [FREE, HELD, WANTED] = [0, 1, 2];

/** A futex lock in `cell[0]`. */
export function lock(cell) {
  if (Atomics.compareExchange(cell, 0, FREE, HELD) === FREE) return;
  while (Atomics.exchange(cell, 0, WANTED) !== FREE) Atomics.wait(cell, 0, WANTED);
}

export function unlock(cell) {
  if (Atomics.exchange(cell, 0, FREE) === WANTED) Atomics.notify(cell, 0);
}

// A bounded queue of integers, for any number of senders and receivers. The lock comes first.
const [SENT, RECEIVED, SLEEPERS, SLOTS] = [1, 2, 3, 4];

export const createRing = (capacity) => new Int32Array(new SharedArrayBuffer((SLOTS + capacity) * 4));

function sleepUntilMoved(ring, counter) {
  const seen = ring[counter];
  ring[SLEEPERS]++;
  unlock(ring);
  Atomics.wait(ring, counter, seen);
  lock(ring);
  ring[SLEEPERS]--;
}

function advance(ring, counter) {
  Atomics.add(ring, counter, 1);
  const anyAsleep = ring[SLEEPERS] > 0;
  unlock(ring);
  if (anyAsleep) Atomics.notify(ring, counter, 1);
}

export function send(ring, value) {
  const capacity = ring.length - SLOTS;
  lock(ring);
  while (ring[SENT] - ring[RECEIVED] === capacity) sleepUntilMoved(ring, RECEIVED);
  ring[SLOTS + (ring[SENT] % capacity)] = value;
  advance(ring, SENT);
}

export function receive(ring) {
  lock(ring);
  while (ring[SENT] === ring[RECEIVED]) sleepUntilMoved(ring, SENT);
  const value = ring[SLOTS + (ring[RECEIVED] % (ring.length - SLOTS))];
  advance(ring, RECEIVED);
  return value;
}
