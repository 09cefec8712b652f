import assert from "node:assert";

const raise = (error) => () => {
  throw error;
};

// Checked by hand, so that a broken `assert` cannot vouch for itself.
for (const [action, expected] of [
  [() => assert.ok(Math.min(0)), "The expression evaluated to a falsy value:\n\n  assert.ok(Math.min(0))\n"],
  [() => assert(false, "why"), "why"],
  [() => assert.fail(), "Failed"],
  [() => assert.equal(1, 2), "1 == 2"],
  [() => assert.strict.equal(1, "1"), "Expected values to be strictly equal:\n\n1 !== '1'\n"],
  [() => assert.notStrictEqual(1, 1), 'Expected "actual" to be strictly unequal to: 1'],
  [() => assert.strictEqual({}, {}), "Values have same structure but are not reference-equal:\n\n{}\n"],
  [
    () => assert.deepStrictEqual({ a: 1, b: 2 }, { a: 3, b: 2 }),
    "Expected values to be strictly deep-equal:\n+ actual - expected\n\n  {\n+   a: 1,\n-   a: 3,\n    b: 2\n  }\n",
  ],
  [() => assert.match("a", /b/), "The input did not match the regular expression /b/. Input:\n\n'a'\n"],
  [() => assert.ifError(0), "ifError got unwanted exception: 0"],
  [() => assert.throws(() => {}, TypeError), "Missing expected exception (TypeError)."],
  [
    () => assert.throws(raise(new RangeError()), TypeError),
    'The error is expected to be an instance of "TypeError". Received "RangeError"',
  ],
  [
    () => assert.throws(raise({ code: 1 }), { code: 2 }),
    "Expected values to be strictly deep-equal:\n+ actual - expected\n\n  Comparison {\n+   code: 1\n-   code: 2\n  }\n",
  ],
  [() => assert.doesNotThrow(raise(new Error("x"))), 'Got unwanted exception.\nActual message: "x"'],
  [() => assert.rejects(Promise.resolve()), "Missing expected rejection."],
]) {
  const error = await Promise.try(action).catch((thrown) => thrown);
  if (!(error instanceof assert.AssertionError) || error.message !== expected) {
    throw new Error(`${action} gave ${JSON.stringify(error?.message)}`);
  }
}

console.log("ok");
