/** One value of each type that `heap/mod.rs` reads, in the order of its `Kind`, and then the other constants. */
export function layoutSamples(): unknown[] {
  const holey = [{}, {}];
  delete holey[0];
  const set = new Set([1, 2, 3, 4]);
  set.delete(1);
  const buffer = new ArrayBuffer(8);
  const objects = [{}, 0.5, 1n, new Date(0), new Map(), buffer, new Uint8Array(buffer), new DataView(buffer)];
  return [holey, set, ...objects, /leaf/, undefined, null, false, true];
}
