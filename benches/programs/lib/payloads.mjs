// The payloads of the wide set. The size of a structured one is the length of its JSON, to within a tenth or so.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import process from "node:process";

// The harness runs each program in the folder where it installed the packages.
const require = createRequire(join(process.cwd(), "package.json"));
const acornSource = () => readFileSync(require.resolve("acorn"), "utf8");

/** Pieces that add up to `size`. Each call of `load(copy)` makes all the pieces anew, so that none is shared. */
function gather(size, load) {
  const taken = [];
  let sizes;
  for (let copy = 0, left = size, before = -1; left > size / 10 && taken.length > before; copy++) {
    before = taken.length;
    const pieces = load(copy);
    sizes ??= pieces.map((piece) => JSON.stringify(piece).length);
    pieces.forEach((piece, i) => {
      if (sizes[i] > left) return;
      taken.push(piece);
      left -= sizes[i];
    });
  }
  return taken;
}

export const payloads = {
  /** Source code, as it would be read from a file. */
  string: (size) => new TextDecoder().decode(payloads.bytes(size)),

  bytes(size) {
    const source = new TextEncoder().encode(acornSource().replace(/[^\n -~]/g, ""));
    const bytes = new Uint8Array(size);
    for (let at = 0; at < size; at += source.length) bytes.set(source.subarray(0, size - at), at);
    return bytes;
  },

  /** Acorn's tree of its own source: class instances, straight from the parser. */
  "syntax-tree"(size) {
    const source = acornSource();
    const parse = () => require("acorn").parse(source, { ecmaVersion: "latest" });
    // The statements are those of the function that wraps the whole file.
    return { type: "Program", body: gather(size, () => parse().body[0].expression.arguments[1].body.body) };
  },

  /** This repository's npm lock file, as if for ever more workspaces: one object with very many keys. */
  "lock-file"(size) {
    const text = readFileSync(new URL("../../../package-lock.json", import.meta.url), "utf8");
    const load = (copy) => Object.entries(JSON.parse(text).packages).map(([path, entry]) => [`${copy}/${path}`, entry]);
    return { lockfileVersion: 3, packages: Object.fromEntries(gather(size, load)) };
  },

  /** The borders of the world's countries: a great many short arrays of numbers. */
  geojson(size) {
    const text = readFileSync(require.resolve("@geo-maps/countries-land-10km/map.geo.json"), "utf8");
    return { type: "FeatureCollection", features: gather(size, () => JSON.parse(text).features) };
  },
};
