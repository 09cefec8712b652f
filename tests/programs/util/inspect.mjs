import assert from "node:assert/strict";
import { inspect } from "node:util";

const cycle = { name: "loop" };
cycle.self = cycle;
class Point {
  x = 1;
  get double() {
    return this.x * 2;
  }
}
const holes = [1];
holes[4] = 5;
const failure = Object.assign(new RangeError("far", { cause: 1 }), {
  stack: "RangeError: far\n    at here",
  code: "E",
});
const traps = new Proxy({}, { get: () => assert.fail("a trap ran") });

for (const [value, expected, options] of [
  [-0, "-0"],
  [1234567.1234, "1_234_567.123_4", { numericSeparator: true }],
  ["it's\n\x00\ud800", String.raw`"it's\n\x00\ud800"`],
  ["abcdef", "'ab'... 4 more characters", { maxStringLength: 2 }],
  [{ "a-b": 1n, [Symbol("s")]: null }, "{ 'a-b': 1n, Symbol(s): null }"],
  [{ a: { b: { c: { d: 1 } } } }, "{ a: { b: { c: [Object] } } }"],
  [{ a: { b: { c: { d: 1 } } } }, "{\n  a: { b: { c: { d: 1 } } }\n}", { depth: null }],
  [{ b: 1, a: [2] }, "{\n  a: [\n    2\n  ],\n  b: 1\n}", { sorted: true, compact: false }],
  [cycle, "<ref *1> { name: 'loop', self: [Circular *1] }"],
  [holes, "[ 1, <3 empty items>, 5 ]"],
  [[1, 2, 3], "[ 1, ... 2 more items ]", { maxArrayLength: 1 }],
  [Array.from({ length: 12 }, (_, i) => i), "[\n   0,  1, 2, 3, 4,\n   5,  6, 7, 8, 9,\n  10, 11\n]"],
  [new Point(), "Point { x: 1, [double]: [Getter: 2] }", { showHidden: true, getters: true }],
  [Point, "[class Point]"],
  [async function* walk() {}, "[AsyncGeneratorFunction: walk]"],
  [Object.create(null), "[Object: null prototype] {}"],
  [new Map([[{}, new Set([1])]]), "Map(1) { {} => Set(1) { 1 } }"],
  [new Map([[1, 2]]).entries(), "[Map Entries] { [ 1, 2 ] }"],
  [new WeakSet(), "WeakSet { <items unknown> }"],
  [new Int16Array([1, -2]), "Int16Array(2) [ 1, -2 ]"],
  [Uint8Array.of(1, 255).buffer, "ArrayBuffer { [Uint8Contents]: <01 ff>, [byteLength]: 2 }"],
  [[new Date(0), /a/g, Object("s")], "[ 1970-01-01T00:00:00.000Z, /a/g, [String: 's'] ]"],
  [Promise.resolve(1), "Promise { 1 }"],
  [new URL("http://a/b"), "http://a/b", { customInspect: false }],
  [failure, "RangeError: far\n    at here {\n  code: 'E',\n  [cause]: 1\n}"],
  [new Proxy([1], traps), "Proxy([ 1 ])"],
  [{ inner: { [inspect.custom]: (depth) => `depth ${depth}` } }, "{ inner: depth 1 }"],
  [[1, "a"], "[ \x1b[33m1\x1b[39m, \x1b[32m'a'\x1b[39m ]", { colors: true }],
  [/a/, "\x1b[32m/\x1b[39m\x1b[33ma\x1b[39m\x1b[32m/\x1b[39m", { colors: true }],
]) {
  assert.equal(inspect(value, options), expected);
}

assert.throws(
  () => (inspect.defaultOptions = 1),
  (error) => /^TypeError \[ERR_INVALID_ARG_TYPE\]: [^]* {\n {2}code: 'ERR_INVALID_ARG_TYPE'\n}$/.test(inspect(error)),
);

const view = new DataView(new ArrayBuffer(1));
view.buffer.transfer();
assert.match(inspect(view), /\(detached\)/);
assert.equal(inspect(new Set([1]), { showHidden: true }), "Set(1) { 1 }");
assert.doesNotMatch(inspect(Object.setPrototypeOf(new Error(), failure)), /cause/);

let chain = {};
for (let i = 0; i < 100_000; i++) chain = { chain };
assert.match(inspect(chain, { depth: null }), /Inspection interrupted prematurely/);

console.log("ok");
