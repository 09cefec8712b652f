// Renders a scene row by row on the pool, with a progress bar.
//
//     weft examples/ray_tracer.mjs [WIDTH] [FILE]

import { writeFileSync } from "node:fs";
import { pool } from "weft:pool";
import { compare, size } from "./lib/compare.mjs";
import { encodePng } from "./lib/png.mjs";
import { renderRow } from "./lib/scene.mjs";

const width = size(720);
const height = Math.ceil(width / 2);
const rows = Array.from({ length: height }, (_, row) => ({ row, width, height }));

/** @param {number} done */
function showProgress(done) {
  if (!process.stderr.isTTY) return;
  process.stderr.write(done < height ? `\r[${"#".repeat((40 * done) / height).padEnd(40)}]` : "\r\x1b[K");
}

// `renderRow` is an export, so each worker imports its module. `map` gives the results in order, as they
// come, and this thread stays free to draw the bar.
async function render() {
  const picture = [];
  for await (const pixels of pool.map(rows, renderRow)) showProgress(picture.push(pixels));
  return picture;
}

const picture = await compare(() => rows.map(renderRow), render);
const file = process.argv[3] ?? "ray_tracer.png";
writeFileSync(file, encodePng({ width, height, pixels: Buffer.concat(picture.map((row) => new Uint8Array(row))) }));
console.log(`Wrote ${file}`);
