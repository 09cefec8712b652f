// Compares Weft's figure with its peers', and with its target.

/** Ten times the size costs 10 times as much if linear and 100 if quadratic. Caches and paging blur that. */
const MOST_LINEAR_GROWTH = 30;

/**
 * Adds to a row's cells the `rival`, Weft's `ratio` to it (above 1 is better), the `growth` in Weft's cost since the
 * result at a `tenth` of the size, and whether the target is `met`. What was not measured stays undefined.
 */
export function judge(row, cells, tenth) {
  const valueOf = (name) => cells[name]?.value;
  const peers = Object.keys(cells).filter((name) => name !== "weft" && valueOf(name) !== undefined);
  const [rival] = peers.filter((name) => name === (row.against ?? name)).sort((a, b) => valueOf(a) - valueOf(b));
  const weft = valueOf("weft");
  if (weft === undefined) return { row, cells, met: cells.weft && row.target ? false : undefined };

  const ratio = rival && valueOf(rival) / weft;
  const smaller = tenth?.cells.weft.value;
  const growth = smaller && weft / smaller;
  const nonlinear = growth > MOST_LINEAR_GROWTH;
  const met = ratio && row.target && ratio >= row.target && !nonlinear;
  return { row, cells, rival, ratio, growth, nonlinear, met };
}
