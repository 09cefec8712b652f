// The `t` that a test's function receives.

import { validateFunction, validateInteger } from "../../base/validate.ts";
import { setTimeout } from "../../event_loop/timers.ts";
import process from "../process.ts";
import type { Body, Test } from "./test.ts";
import defer * as assertions from "../assert.ts";
import defer * as mocks from "./mock.ts";
import defer * as tests from "./test.ts";

const NOT_ASSERTIONS = new Set(["AssertionError", "Assert", "strict"]);

export class TestContext {
  readonly #test: Test;
  #assert: object | undefined;
  #mock: mocks.MockTracker | undefined;

  constructor(test: Test) {
    this.#test = test;
  }

  get name(): string {
    return this.#test.name;
  }

  get fullName(): string {
    const { parent, name } = this.#test;
    return parent?.parent === undefined ? name : `${parent.context.fullName} > ${name}`;
  }

  get filePath(): string | undefined {
    return process.argv[1];
  }

  get signal() {
    return this.#test.signal;
  }

  get error(): unknown {
    return this.#test.failure?.error ?? null;
  }

  get passed(): boolean {
    return this.#test.failure === undefined;
  }

  /** The functions of `node:assert`, counted towards the plan. */
  get assert(): object {
    const counted =
      (assertion: Function) =>
      (...args: unknown[]) => {
        this.#test.assertions++;
        return assertion(...args);
      };
    return (this.#assert ??= Object.fromEntries(
      Object.entries(assertions.default)
        .filter(([name]) => !NOT_ASSERTIONS.has(name))
        .map(([name, assertion]) => [name, counted(assertion)]),
    ));
  }

  get mock(): mocks.MockTracker {
    if (this.#mock === undefined) this.#test.cleanups.push(() => this.mock.reset());
    return (this.#mock ??= new mocks.MockTracker());
  }

  test(...args: unknown[]): Promise<void> {
    return tests.declare(this.#test, "test", args);
  }

  plan(count: number): void {
    validateInteger(count, "count", 0);
    if (this.#test.options.plan !== undefined) throw tests.testFailure("cannot set plan more than once");
    this.#test.options.plan = count;
  }

  diagnostic(message: string): void {
    this.#test.diagnostics.push(message);
  }

  skip(reason?: string): void {
    this.#test.options.skip = reason ?? true;
  }

  todo(reason?: string): void {
    this.#test.options.todo = reason ?? true;
  }

  /** As in Node without `--test-only`, which Weft lacks, every test runs. */
  runOnly(): void {
    this.diagnostic("'only' and 'runOnly' have no effect: every test runs.");
  }

  before(fn: Body, options?: object): void {
    this.#test.addHook("before", fn, options);
  }

  after(fn: Body, options?: object): void {
    this.#test.addHook("after", fn, options);
  }

  beforeEach(fn: Body, options?: object): void {
    this.#test.addHook("beforeEach", fn, options);
  }

  afterEach(fn: Body, options?: object): void {
    this.#test.addHook("afterEach", fn, options);
  }

  /** Calls `condition` until it no longer throws. */
  waitFor(condition: () => unknown, { interval = 50, timeout = 1000 } = {}): Promise<unknown> {
    validateFunction(condition, "condition");
    return new Promise((resolve, reject) => {
      let cause: unknown;
      let expired = false;
      const deadline = setTimeout(() => {
        expired = true;
        reject(new Error("waitFor() timed out", { cause }));
      }, timeout);
      const poll = async () => {
        try {
          if (!expired) resolve(await condition());
          deadline[Symbol.dispose]();
        } catch (error) {
          cause = error;
          setTimeout(poll, interval);
        }
      };
      void poll();
    });
  }
}
