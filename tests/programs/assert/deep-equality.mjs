import assert from "node:assert";

function holds(method, a, b) {
  try {
    assert[method](a, b);
    return true;
  } catch (error) {
    if (error.code !== "ERR_ASSERTION") throw error;
    return false;
  }
}

function cycle(value) {
  const node = { value };
  node.next = node;
  return node;
}

const symbol = Symbol("key");
const METHODS = { L: "deepEqual", S: "deepStrictEqual", P: "partialDeepStrictEqual" };

// Each pair, with the comparisons that accept it.
for (const [i, [a, b, accepted]] of [
  [{ a: [1, NaN] }, { a: [1, NaN] }, "LSP"],
  [{ a: 1 }, { a: "1" }, "L"],
  [[0], [-0], "L"],
  [{ a: 1, b: 2 }, { a: 1 }, "P"],
  [[1, 2, 3], [1, 3], "P"],
  [[1, 2, 3], [3, 1], ""],
  [Object.create(null), {}, "LP"],
  [{ [symbol]: 1 }, { [symbol]: 2 }, "L"],
  [[], {}, ""],
  [new Date(1), new Date(2), ""],
  [/a/g, /a/i, ""],
  [Object(1), Object(2), ""],
  [new Error("a"), new Error("a"), "LSP"],
  [new Error("a", { cause: 1 }), new Error("a", { cause: 2 }), ""],
  [new Set([{ a: 1 }, { a: 2 }]), new Set([{ a: 2 }, { a: 1 }]), "LSP"],
  [new Set([{ a: 1 }, { a: 1 }]), new Set([{ a: 1 }, { a: 2 }]), ""],
  [new Map([[1, "a"]]), new Map([["1", "a"]]), "L"],
  [Uint8Array.of(1), Int8Array.of(1), ""],
  [Float64Array.of(0), Float64Array.of(-0), "L"],
  [new WeakMap(), new WeakMap(), ""],
  [cycle(1), cycle(1), "LSP"],
  [cycle(1), cycle(2), ""],
].entries()) {
  const actual = Object.keys(METHODS)
    .filter((letter) => holds(METHODS[letter], a, b))
    .join("");
  if (actual !== accepted) throw new Error(`pair ${i} passed "${actual}", not "${accepted}"`);
}

console.log("ok");
