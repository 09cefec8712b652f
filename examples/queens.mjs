// Counts the solutions of the N queens puzzle by fork-join: a task splits its part of the search into
// further tasks, and awaits them. Idle workers steal the parts, however uneven they are.
//
//     weft examples/queens.mjs [N]

import { pool } from "weft:pool";
import { compare, size } from "./lib/compare.mjs";

/**
 * A board is three masks of the squares under attack in the next row. `all` has a bit for each column.
 * @param {number} all @param {number} columns @param {number} left @param {number} right
 */
function solve(all, columns, left, right) {
  if (columns === all) return 1;
  let solutions = 0;
  for (let free = all & ~(columns | left | right), square; (square = free & -free); free ^= square) {
    solutions += solve(all, columns | square, (left | square) << 1, (right | square) >> 1);
  }
  return solutions;
}

/**
 * @param {number} levels
 * @param {number} all
 * @param {number} columns
 * @param {number} left
 * @param {number} right
 * @returns {Promise<number>}
 */
async function fork(levels, all, columns, left, right) {
  if (levels === 0 || columns === all) return solve(all, columns, left, right);
  const parts = [];
  for (let free = all & ~(columns | left | right), square; (square = free & -free); free ^= square) {
    parts.push(pool.run(fork, [levels - 1, all, columns | square, (left | square) << 1, (right | square) >> 1]));
  }
  // While this task waits, its worker runs others.
  return (await Promise.all(parts)).reduce((sum, part) => sum + part, 0);
}

const all = 2 ** size(15) - 1;
const solutions = await compare(
  () => solve(all, 0, 0, 0),
  () => fork(3, all, 0, 0, 0),
);
console.log(`${solutions} solutions`);
