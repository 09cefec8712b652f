/** About a millisecond of arithmetic, in which each step needs the one before. */
export function job(seed) {
  let state = seed + 1;
  for (let i = 0; i < 600_000; i++) {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
  }
  return state;
}
