// The shortest edit script between two lists, by the greedy algorithm of Myers (1986).

import { validateString } from "../../base/validate.ts";

/** 1 for an item only in `actual`, -1 for one only in `expected`, 0 for one in both. */
export type Edit = [change: -1 | 0 | 1, item: string];

/** The search takes memory in the square of the edits. Past this many, all that remains counts as changed. */
const MOST_EDITS = 4000;

export function editScript(
  actual: ArrayLike<string>,
  expected: ArrayLike<string>,
  same = (a: string, b: string) => a === b,
): Edit[] {
  // After `d` edits, `j` of them taken from `actual`, the furthest position in `actual` is `reach[d][j]`.
  const reach: Int32Array[] = [];
  const takesActual = (d: number, j: number) => j === d || (j > 0 && reach[d - 1][j - 1] >= reach[d - 1][j]);
  const startOf = (d: number, j: number) =>
    d === 0 ? 0 : takesActual(d, j) ? reach[d - 1][j - 1] + 1 : reach[d - 1][j];

  const retrace = (d: number, j: number): Edit[] => {
    const edits: Edit[] = [];
    for (; d >= 0; d--) {
      const start = startOf(d, j);
      const shift = d - 2 * j;
      for (let x = reach[d][j] - 1; x >= start; x--) {
        edits.push([0, actual[x].length > expected[x + shift].length ? actual[x] : expected[x + shift]]);
      }
      if (d === 0) break;
      if (!takesActual(d, j)) edits.push([-1, expected[start + shift - 1]]);
      else {
        edits.push([1, actual[start - 1]]);
        j--;
      }
    }
    return edits.reverse();
  };

  for (let d = 0; d <= MOST_EDITS; d++) {
    const row = (reach[d] = new Int32Array(d + 1));
    for (let j = 0; j <= d; j++) {
      const shift = d - 2 * j;
      let x = startOf(d, j);
      while (x < actual.length && x + shift < expected.length && same(actual[x], expected[x + shift])) x++;
      row[j] = x;
      if (x >= actual.length && x + shift >= expected.length) return retrace(d, j);
    }
  }
  return [...Array.from(actual, (item): Edit => [1, item]), ...Array.from(expected, (item): Edit => [-1, item])];
}

function validateText(value: unknown, name: string): asserts value is ArrayLike<string> {
  if (Array.isArray(value)) value.forEach((item, i) => validateString(item, `${name}[${i}]`));
  else validateString(value, name);
}

export function diff(actual: unknown, expected: unknown): Edit[] {
  if (actual === expected) return [];
  validateText(actual, "actual");
  validateText(expected, "expected");
  return editScript(actual, expected);
}
