// The messages of the main table. Each call makes an equal value anew.

const MIB = 2 ** 20;
const list = (length, make) => Array.from({ length }, (_, i) => make(i));

export const small = () => ({ id: 1, type: "move", user: { name: "Ada", admin: false }, to: { x: 12.5, y: -3 } });

export const records = () =>
  list(10_000, (i) => ({
    id: i,
    name: `user ${i}`,
    email: `user${i}@example.com`,
    active: i % 3 === 0,
    score: i * 1.25,
    tags: [`tag${i % 7}`, `group${i % 13}`],
  }));

export const rich = () =>
  list(2000, (i) => ({
    id: BigInt(i) << 40n,
    created: new Date(1.7e12 + i * 1000),
    title: `${["Привет, мир", "こんにちは世界", "مرحبا بالعالم"][i % 3]} ${i}`,
    counts: new Map().set("views", i).set("likes", i % 100),
    labels: new Set([`label${i % 11}`, i]),
    digest: new Uint8Array(16).map((_, j) => i + j),
  }));

export const string = () => list(MIB / 8, (i) => String(i).padStart(8)).join("");
export const bytes = () => new Uint8Array(MIB).map((_, i) => i % 251);
export const transferred = () => bytes().buffer;
