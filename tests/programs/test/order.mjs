import assert from "node:assert/strict";
import { after, afterEach, before, beforeEach, describe, it, mock, test } from "node:test";

const steps = [];
const step = (name) => () => void steps.push(name);

describe("suite", () => {
  it("first", step("first"));
  it.skip("skipped", step("skipped"));
  it("by callback", (_t, done) => setImmediate(() => done(step("callback")())));
  before(step("before"));
  beforeEach(step("<"));
  afterEach(step(">"));
  after(step("after"));
});

test("parent", async (t) => {
  t.plan(2);
  await t.test("child", step("child"));
  t.assert.equal(steps.at(-1), "child");
});

test.todo("a failing todo fails nothing", () => assert.fail());

const counter = { next: () => 1 };
test("mocks", (t) => {
  t.mock.method(counter, "next", () => 2);
  assert.equal(counter.next("argument"), 2);
  assert.deepEqual(counter.next.mock.calls[0].arguments, ["argument"]);
  const twice = mock.fn(
    () => "original",
    () => "mocked",
    { times: 2 },
  );
  assert.deepEqual([twice(), twice(), twice()], ["mocked", "mocked", "original"]);
});

process.on("exit", () => {
  assert.equal(steps.join(" "), "before < first > < callback > after child");
  assert.equal(counter.next(), 1);
  console.log("ok");
});
