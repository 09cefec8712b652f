// sort.mjs: sorts ten million doubles, once.

import assert from "node:assert";
import { builtIn, report } from "./lib/bench.mjs";

const sort = (await builtIn("parallel"))?.sort ?? ((array) => array.sort());

let state = 1;
const numbers = new Float64Array(10_000_000).map(() => (state = (state * 48271) % 2147483647) / 7 - 1e8);
const checksum = () => new Int32Array(numbers.buffer).reduce((sum, word) => (sum + word) | 0);
const before = checksum();

const start = performance.now();
sort(numbers);
const time = (performance.now() - start) * 1000;
assert(checksum() === before && numbers.every((number, i) => i === 0 || numbers[i - 1] <= number));
report({ time });
