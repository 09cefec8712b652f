// Renders the Mandelbrot set on every core, into memory that all the threads share.
//
//     weft examples/mandelbrot.mjs [WIDTH] [FILE]
//
// This one file is both the main thread and its workers. It runs unchanged on Node.

import assert from "node:assert";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { Worker, parentPort } from "node:worker_threads";
import { encodePng } from "./lib/png.mjs";

const VIEW = { x: -0.7453, y: 0.1127, width: 0.009 }; // A spiral in the Seahorse Valley.
const MAX_STEPS = 3000;

// 1. The work. A point is in the set if z -> z² + c never escapes. The others are coloured by how soon it does.

/** @param {number} cx @param {number} cy */
function stepsToEscape(cx, cy) {
  for (let step = 0, x = 0, y = 0; step < MAX_STEPS; step++) {
    const squared = x * x + y * y;
    if (squared > 256) return step + 4 - Math.log2(Math.log2(squared)); // The fraction smooths the colours.
    const nextX = x * x - y * y + cx;
    y = 2 * x * y + cy;
    x = nextX;
  }
  return Infinity;
}

/** @param {Picture} picture @param {number} row */
function renderRow({ width, height, pixels }, row) {
  const scale = VIEW.width / width;
  for (let column = 0; column < width; column++) {
    const steps = stepsToEscape(VIEW.x + (column - width / 2) * scale, VIEW.y - (row - height / 2) * scale);
    if (steps === Infinity) continue; // The set itself stays black.
    for (let channel = 0; channel < 3; channel++) {
      pixels[(row * width + column) * 3 + channel] = 127.5 * (1 + Math.cos(3 * Math.log(steps) + 0.6 * channel + 3.6));
    }
  }
}

// 2. The memory. Posting an object copies it, but a SharedArrayBuffer inside is shared: every thread that gets
//    this picture writes to the same pixels, and counts with the same `nextRow`.

/** @typedef {ReturnType<typeof blankPicture>} Picture */

/** @param {number} width */
function blankPicture(width) {
  const height = Math.ceil((width * 2) / 3);
  const pixels = new Uint8Array(new SharedArrayBuffer(width * height * 3));
  return { width, height, pixels, nextRow: new Int32Array(new SharedArrayBuffer(4)) };
}

// 3. The sharing out. Some rows cost far more than others, so equal shares would leave cores idle. Instead each
//    thread claims a row whenever it is free. Atomics.add gives no two threads the same one, so no lock is needed.

/** @param {Picture} picture */
function render(picture) {
  for (let row; (row = Atomics.add(picture.nextRow, 0, 1)) < picture.height;) renderRow(picture, row);
}

// 4. The threads. A worker renders until no row is left, then says so. Once its message has arrived, so has
//    everything that it wrote.

/** @param {import("node:worker_threads").MessagePort} parent */
function serve(parent) {
  parent.once("message", (picture) => {
    render(picture);
    parent.postMessage("done");
  });
}

/** @param {number} threads @param {number} width */
async function renderOn(threads, width) {
  const picture = blankPicture(width);
  const start = performance.now();
  const workers = Array.from({ length: threads }, () => new Worker(new URL(import.meta.url)));
  for (const worker of workers) worker.postMessage(picture);
  await Promise.all(workers.map((worker) => once(worker, "message"))); // This rejects if a worker throws.
  const ms = performance.now() - start;
  console.log(`${threads} ${threads === 1 ? "thread" : "threads"}: ${ms.toFixed(0)} ms`);
  return { picture, ms };
}

// 5. The comparison: one thread, then all of them. Each time includes starting the workers.

/** @param {string[]} args */
async function main([width = "1500", file = "mandelbrot.png"]) {
  if (!/^[1-9]\d*$/.test(width)) {
    console.error(`WIDTH is a number of pixels, not "${width}". Usage: weft mandelbrot.mjs [WIDTH] [FILE]`);
    process.exit(2);
  }
  const alone = await renderOn(1, Number(width));
  const { picture, ms } = await renderOn(availableParallelism(), Number(width));
  assert(
    picture.pixels.every((value, i) => value === alone.picture.pixels[i]),
    "the two pictures differ",
  );
  writeFileSync(file, encodePng(picture));
  console.log(`Speed-up: ${(alone.ms / ms).toFixed(2)}x. Wrote ${file} (${picture.width} x ${picture.height}).`);
}

if (parentPort) serve(parentPort);
else await main(process.argv.slice(2));
