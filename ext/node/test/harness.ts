// The root of a file's tests, and how their outcome becomes the process's.

import { setImmediate } from "../../event_loop/immediates.ts";
import process from "../process.ts";
import { summarize } from "./report.ts";
import { activeTest, Test } from "./test.ts";

let root: Test | undefined;

/** An error that escapes fails the test whose work threw it, or else the file. */
function blame(error: unknown): void {
  const test = activeTest.getStore();
  if (test?.isRunning) test.interrupt(error);
  else root!.strays.push(error);
}

function start(): Test {
  const file = new Test(undefined, "suite", "<root>", {}, undefined);
  let finishing = false;
  process.on("uncaughtException", blame);
  process.on("unhandledRejection", blame);
  process.on("beforeExit", () => {
    // With nothing left to wait for, a test that is still running never will finish.
    if (file.cancelStalled()) return void setImmediate(() => {});
    if (!finishing) void file.runAfterHooks();
    finishing = true;
  });
  process.on("exit", () => {
    if (!summarize(file)) process.exitCode ||= 1;
  });
  return file;
}

/** Where a declaration belongs: the test or suite whose function is running, or else the file. */
export function currentTest(): Test {
  const test = activeTest.getStore();
  return test !== undefined && test.duration === undefined ? test : (root ??= start());
}
