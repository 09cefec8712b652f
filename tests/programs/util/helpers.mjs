import assert from "node:assert/strict";
import util from "node:util";
import types from "node:util/types";

assert.equal(
  util.format("%s:%d:%i:%f:%j:%c%%", "a", "1.5", 2.5, "3.5x", [1], "css", { b: 1 }),
  "a:1.5:2:3.5:[1]:% { b: 1 }",
);
assert.equal(util.format("%s %s", { a: { b: 1 } }), "{ a: [Object] } %s");
assert.equal(util.format("%s", { toString: () => "mine" }), "mine");

assert.equal(types, util.types);
assert.ok(types.isMap(Object.setPrototypeOf(new Map(), null)));
assert.ok(!types.isUint8Array({ [Symbol.toStringTag]: "Uint8Array" }));

const halve = util.promisify((n, done) => (n % 2 ? done(new Error("odd")) : done(null, n / 2)));
assert.equal(await halve(4), 2);
await assert.rejects(halve(3), /odd/);
await assert.rejects(util.promisify(util.callbackify(() => Promise.reject(0)))(), {
  code: "ERR_FALSY_VALUE_REJECTION",
  reason: 0,
});

const here = () => util.getCallSites(2);
assert.deepEqual(
  here().map((site) => site.functionName),
  ["here", ""],
);
assert.equal(here()[0].scriptName, import.meta.url);

const styled = util.styleText(["bold", "red"], "hot", { validateStream: false });
assert.equal(styled, "\x1b[1m\x1b[31mhot\x1b[39m\x1b[22m");
assert.equal(util.stripVTControlCharacters(styled), "hot");
assert.equal(util.getSystemErrorName(-2), "ENOENT");
assert.deepEqual(util.diff("ab", "ac"), [
  [0, "a"],
  [1, "b"],
  [-1, "c"],
]);

const controller = new AbortController();
const aborted = util.aborted(controller.signal, controller);
controller.abort();
await aborted;

console.log("ok");
