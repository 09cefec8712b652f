import { ops } from "weft:host";

export const add = (a, b) => a + b;
export const echo = (value) => value;

export function count(times) {
  let total = 0;
  for (let i = 0; i < times; i++) total = ops.add(total, 1);
  return total;
}
