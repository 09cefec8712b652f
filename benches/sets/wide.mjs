// Every message path, with every payload, at every size. No row may be slower than on Node, and a row that has
// a `tenth` (the name of the same row at a tenth of the size) must show that its cost grows linearly.

const PATHS = ["worker", "port", "broadcast", "receiveMessageOnPort", "workerData", "structuredClone", "stream"];
const FLAT = ["string", "bytes"];
const STRUCTURED = ["syntax-tree", "lock-file", "geojson"];

function sizesOf(path, payload) {
  if (FLAT.includes(payload)) return [10, 1e3, 1e5, 1e7, 1e8];
  // One message of the largest sizes takes seconds, so they go down one path only.
  return path === "worker" ? [1e3, 1e5, 1e6, 1e7, 1e8] : [1e3, 1e5, 1e6];
}

function label(size) {
  const power = Math.floor(Math.log10(size) / 3);
  return `${size / 1000 ** power}${["B", "kB", "MB"][power]}`;
}

function rowsOf(path, payload) {
  const name = (size) => `${path}/${payload}/${label(size)}`;
  return sizesOf(path, payload).map((size, _, sizes) => ({
    name: name(size),
    title: `${path}, ${payload}, ${label(size)}`,
    command: ["paths.mjs", path, payload, String(size)],
    target: 1,
    against: "node",
    tenth: sizes.includes(size / 10) ? name(size / 10) : undefined,
  }));
}

const rows = PATHS.flatMap((path) => [...FLAT, ...STRUCTURED].flatMap((payload) => rowsOf(path, payload)));

export const wide = { rows, runtimes: ["weft", "node"], rounds: 1, time: 160 };
