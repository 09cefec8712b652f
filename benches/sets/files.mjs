// Reading files. `main.mjs` includes these rows, and describes their fields.

const STYLES = {
  sync: "readFileSync",
  text: "readFileSync as text",
  promises: "promises.readFile",
  stream: "createReadStream",
};
const SIZES = { small: [1 << 10, "1 KiB"], large: [16 << 20, "16 MiB"] };

export const fileRows = Object.entries(SIZES).flatMap(([size, [bytes, label]]) =>
  Object.entries(STYLES).map(([style, call]) => ({
    name: `read-${size}-${style}`,
    title: `${call}, ${label}`,
    command: ["read_file.mjs", style, String(bytes)],
    target: 1,
    against: "node",
  })),
);
