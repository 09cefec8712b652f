// WebAssembly threads: one module, compiled once, and one shared memory that its atomic instructions update.
//
//     weft examples/wasm_threads.mjs [MILLIONS]

import { forRange } from "weft:parallel";
import { compare, size } from "./lib/compare.mjs";

// `walk(start, end)` follows the Collatz sequence from each number above `start`, up to `end`, and atomically adds
// its steps to the first word of the memory. A toolchain would write these bytes for you.
const [START, END, N, STEPS] = [0, 1, 2, 3];
/** @param {number} local */
const get = (local) => [0x20, local];
/** @param {number} local */
const set = (local) => [0x21, local];
/** @param {number} small */
const i64 = (small) => [0x42, small];
const [ADD, MUL, AND, SHIFT, EQ, SELECT, WIDEN] = [0x7c, 0x7e, 0x83, 0x88, 0x51, 0x1b, 0xad];
/** @param {unknown[]} done @param {unknown[]} body */
const until = (done, ...body) => [0x02, 0x40, 0x03, 0x40, done, 0x0d, 1, body, 0x0c, 0, 0x0b, 0x0b];
const walk = [
  [1, 2, 0x7e], // Two more locals, of 64 bits.
  until(
    [get(START), get(END), 0x46],
    [get(START), 0x41, 1, 0x6a, set(START), get(START), WIDEN, set(N)],
    until(
      [get(N), i64(1), EQ],
      [get(N), i64(3), MUL, i64(1), ADD, get(N), i64(1), SHIFT, get(N), i64(1), AND, i64(1), EQ, SELECT, set(N)],
      [get(STEPS), i64(1), ADD, set(STEPS)],
    ),
  ),
  [0x41, 0, get(STEPS), 0xfe, 0x1f, 3, 0, 0x1a, 0x0b], // i64.atomic.rmw.add
];
/** @param {unknown[]} parts */
const sized = (...parts) => [parts.flat(Infinity).length, parts];
/** @param {string} text */
const name = (text) => sized([...Buffer.from(text)]);
const bytes = [
  [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0],
  [1, sized(1, 0x60, 2, 0x7f, 0x7f, 0)],
  [2, sized(1, name("js"), name("memory"), 2, 3, 1, 1)],
  [3, sized(1, 0)],
  [7, sized(1, name("walk"), 0, 0)],
  [10, sized(1, sized(walk))],
];
const module = await WebAssembly.compile(Uint8Array.from(bytes.flat(Infinity), Number));

/**
 * A module and a shared memory can be sent to any thread. An instance cannot, so each makes its own.
 * @param {number} start @param {number} end @param {WebAssembly.Module} compiled @param {WebAssembly.Memory} memory
 */
function walkRange(start, end, compiled, memory) {
  const { exports } = new WebAssembly.Instance(compiled, { js: { memory } });
  /** @type {Function} */ (exports.walk)(start, end);
}

/** @param {(memory: WebAssembly.Memory) => unknown} run */
async function totalSteps(run) {
  const memory = new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true });
  await run(memory);
  return new BigInt64Array(memory.buffer)[0];
}

const limit = size(5) * 1e6;
const steps = await compare(
  () => totalSteps((memory) => walkRange(0, limit, module, memory)),
  () => totalSteps((memory) => forRange(limit, walkRange, [module, memory])),
);
console.log(`${steps} steps`);
