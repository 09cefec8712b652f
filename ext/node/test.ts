// node:test: enough to run one test file. There is no `run()`, coverage, snapshot, or mock of timers or modules.

import { lacking } from "../base/errors.ts";
import { defineLazy } from "../base/lazy.ts";
import { currentTest } from "./test/harness.ts";
import { declare, HOOKS, type Body } from "./test/test.ts";
import defer * as mocks from "./test/mock.ts";

function declarer(kind: "test" | "suite") {
  const declaration =
    (extra: object) =>
    (...args: unknown[]) =>
      declare(currentTest(), kind, args, extra);
  return Object.assign(declaration({}), {
    skip: declaration({ skip: true }),
    todo: declaration({ todo: true }),
    only: declaration({ only: true }),
  });
}

const test = declarer("test");
const suite = declarer("suite");

Object.assign(test, {
  test,
  it: test,
  suite,
  describe: suite,
  ...Object.fromEntries(
    HOOKS.map((name) => [name, (fn: Body, options?: object) => currentTest().addHook(name, fn, options)]),
  ),
  ...lacking("test", "run"),
  assert: lacking("test.assert", "register"),
  snapshot: lacking("test.snapshot", "setDefaultSnapshotSerializers", "setResolveSnapshotPath"),
});
defineLazy(test, "mock", () => new mocks.MockTracker());

export default test;
