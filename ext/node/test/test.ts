// A test or suite: its hooks, its children, and the order in which they all run.

import type { AsyncLocalStorage } from "node:async_hooks";
import { codedError } from "../../base/errors.ts";
import { validateAbortSignal, validateFunction, validateInteger, validateNumber } from "../../base/validate.ts";
import { clearTimeout, setTimeout } from "../../event_loop/timers.ts";
import asyncHooks from "../async_hooks.ts";
import process from "../process.ts";
import { TestContext } from "./context.ts";
import { report } from "./report.ts";
import defer * as abort from "../../web/abort.ts";

export type Body = (context: any, done?: (error?: unknown) => void) => unknown;
export const HOOKS = ["before", "after", "beforeEach", "afterEach"] as const;
type HookName = (typeof HOOKS)[number];

interface Options {
  skip?: boolean | string;
  todo?: boolean | string;
  only?: boolean;
  timeout?: number;
  concurrency?: boolean | number;
  plan?: number;
  signal?: AbortSignal;
}

interface Hook {
  fn: Body;
  timeout?: number;
}

export const activeTest = new asyncHooks.AsyncLocalStorage() as unknown as AsyncLocalStorage<Test>;

export const testFailure = (message: string): Error => codedError(Error, "ERR_TEST_FAILURE", message);

/** A function with a second parameter says that it is done by calling that. */
function invoke(fn: Body, context: object): unknown {
  if (fn.length < 2) return fn.call(context, context);
  const { promise, resolve, reject } = Promise.withResolvers<void>();
  let called = false;
  const result = fn.call(context, context, (error) => {
    if (called) throw testFailure("callback invoked multiple times");
    called = true;
    if (error) reject(error);
    else resolve();
  });
  if (result instanceof Promise) throw testFailure("passed a callback but also returned a Promise");
  return promise;
}

export class Test {
  readonly parent: Test | undefined;
  readonly kind: "test" | "suite";
  readonly name: string;
  readonly options: Options;
  readonly context: TestContext = new TestContext(this);
  readonly children: Test[] = [];
  readonly diagnostics: string[] = [];
  /** Errors from work that outlived its test. */
  readonly strays: unknown[] = [];
  /** What to do once the test and its hooks are over. */
  readonly cleanups: (() => void)[] = [];
  failure: { error: unknown; cancelled: boolean } | undefined;
  /** Subtests count too. */
  assertions = 0;
  /** In milliseconds, once it has finished. */
  duration: number | undefined;
  isRunning = false;

  readonly #body: Body | undefined;
  readonly #hooks: Record<HookName, Hook[]> = { before: [], after: [], beforeEach: [], afterEach: [] };
  readonly #finished = Promise.withResolvers<void>();
  /** How many children have started, and how many of those have not finished. */
  #started = 0;
  #busy = 0;
  /** Whether children may start. */
  #open: boolean;
  #declared: unknown;
  /** Settles when the `before` hooks so far have run. */
  #prepared: Promise<void> | undefined;
  /** Stops waiting for the function that is running. */
  #abandon: (() => void) | undefined;
  #controller: abort.AbortController | undefined;

  constructor(parent: Test | undefined, kind: Test["kind"], name: string, options: Options, body: Body | undefined) {
    const { timeout, concurrency, signal, plan } = options;
    if (timeout !== undefined && timeout !== null && timeout !== Infinity) {
      validateNumber(timeout, "options.timeout", 0, 2 ** 31 - 1);
    }
    if (typeof (concurrency ?? true) !== "boolean") validateInteger(concurrency, "options.concurrency", 1, 2 ** 32 - 1);
    if (plan !== undefined) validateInteger(plan, "options.plan", 0);
    validateAbortSignal(signal, "options.signal");
    this.parent = parent;
    this.kind = kind;
    this.name = name;
    this.options = { ...options, concurrency: concurrency ?? parent?.options.concurrency ?? 1 };
    this.#body = body;
    this.#open = parent === undefined;
  }

  get signal() {
    return (this.#controller ??= new abort.AbortController()).signal;
  }

  get isSkipped(): boolean {
    return this.options.skip !== undefined && this.options.skip !== false;
  }

  get isTodo(): boolean {
    return (this.options.todo !== undefined && this.options.todo !== false) || (this.parent?.isTodo ?? false);
  }

  /** Whether this makes its parent fail. */
  get hasFailed(): boolean {
    return this.failure !== undefined && !this.isTodo;
  }

  addHook(name: HookName, fn: Body, options?: object): void {
    validateFunction(fn, "fn");
    const hook = { ...options, fn };
    if (name === "before" && this.#open) this.#prepare([hook]);
    else this.#hooks[name].push(hook);
  }

  /** Resolves when `child` has finished. */
  add(child: Test): Promise<void> {
    this.children.push(child);
    this.assertions++;
    if (child.kind === "suite" && !child.isSkipped) child.#declare();
    this.#startChildren();
    // A suite's tests run only after its function has returned, so that cannot wait for them.
    return this.kind === "suite" && this.parent !== undefined ? Promise.resolve() : child.#finished.promise;
  }

  fail(error: unknown, cancelled = false): void {
    this.failure ??= { error, cancelled };
  }

  /** Fails, and goes on without waiting for the function that is running. */
  interrupt(error: unknown, cancelled = false): void {
    this.fail(error, cancelled);
    this.#controller?.abort();
    this.#abandon?.();
  }

  /** Cancels the innermost functions that are still awaited. Returns whether there were any. */
  cancelStalled(): boolean {
    if (this.children.filter((child) => child.isRunning && child.cancelStalled()).length > 0) return true;
    if (this.#abandon === undefined) return false;
    this.interrupt(testFailure("Promise resolution is still pending but the event loop has already resolved"), true);
    return true;
  }

  async runAfterHooks(): Promise<void> {
    for (const hook of this.#hooks.after) await this.#call(hook);
  }

  #declare(): void {
    this.#declared = activeTest.run(this, async () => {
      try {
        await this.#body?.call(this.context, this.context);
      } catch (error) {
        this.fail(error);
      }
    });
  }

  #prepare(hooks: Hook[]): void {
    const earlier = this.#prepared;
    this.#prepared = (async () => {
      if (earlier) await earlier;
      for (const hook of hooks) if (this.failure === undefined) await this.#call(hook);
    })();
  }

  #startChildren(): void {
    const { concurrency } = this.options;
    const limit = concurrency === true ? Infinity : concurrency || 1;
    while (this.#open && this.#busy < limit && this.#started < this.children.length) {
      this.#busy++;
      void this.children[this.#started++].#run().then(() => {
        this.#busy--;
        this.#startChildren();
      });
    }
  }

  /** Runs one function on this test's behalf, and takes its failure as the test's. */
  async #call({ fn, timeout }: Hook): Promise<void> {
    const { promise, resolve } = Promise.withResolvers<void>();
    const outer = this.#abandon;
    this.#abandon = resolve;
    const expire = () => this.interrupt(testFailure(`test timed out after ${timeout}ms`), true);
    const timer = Number.isFinite(timeout) ? setTimeout(expire, timeout) : undefined;
    activeTest
      .run(this, async () => invoke(fn, this.context))
      .then(
        () => resolve(),
        (error: unknown) => resolve(this.fail(error)),
      );
    await promise;
    clearTimeout(timer);
    if (this.#abandon === resolve) this.#abandon = outer;
  }

  /** The hooks of this name of all the test's ancestors, in the order that they run. */
  #inherited(name: "beforeEach" | "afterEach"): Hook[] {
    if (this.parent === undefined) return [];
    const [own, outer] = [this.parent.#hooks[name], this.parent.#inherited(name)];
    return name === "beforeEach" ? [...outer, ...own] : [...own, ...outer];
  }

  async #runChildren(): Promise<void> {
    this.#open = true;
    this.#startChildren();
    for (const child of this.children) await child.#finished.promise;
  }

  async #runTest(): Promise<void> {
    for (const hook of this.#inherited("beforeEach")) if (this.failure === undefined) await this.#call(hook);
    this.#open = true;
    const { timeout = this.parent?.options.timeout } = this.options;
    if (this.#body && this.failure === undefined) await this.#call({ fn: this.#body, timeout });
    if (this.failure !== undefined) this.#cancelChildren();
    await this.#runChildren();
    const { plan } = this.options;
    if (plan !== undefined && plan !== this.assertions) {
      this.fail(testFailure(`plan expected ${plan} assertions but received ${this.assertions}`));
    }
    for (const hook of this.#inherited("afterEach")) await this.#call(hook);
  }

  async #runSuite(): Promise<void> {
    await this.#call({ fn: () => this.#declared });
    this.#prepare(this.#hooks.before);
    await this.#prepared;
    await this.#runChildren();
  }

  #cancelChildren(): void {
    for (const child of this.children) if (child.duration === undefined) child.#cancel();
  }

  #cancel(): void {
    this.interrupt(testFailure("test did not finish before its parent and was cancelled"), true);
    this.#cancelChildren();
  }

  async #run(): Promise<void> {
    const parent = this.parent!;
    const { signal } = this.options;
    const onAbort = () => this.interrupt(signal!.reason, true);
    // The file's other declarations, its hooks among them, come first.
    if (parent.#prepared || parent.parent === undefined) await parent.#prepared;
    const start = process.hrtime.bigint();
    this.isRunning = true;
    if (parent.kind === "suite" && parent.failure !== undefined) this.#cancel();
    if (signal?.aborted) onAbort();
    signal?.addEventListener("abort", onAbort);
    if (!this.isSkipped && (this.failure === undefined || this.kind === "suite")) {
      await (this.kind === "test" ? this.#runTest() : this.#runSuite());
      await this.runAfterHooks();
    }
    const failed = this.children.filter((child) => child.hasFailed).length;
    if (failed > 0) this.fail(testFailure(`${failed} subtest${failed > 1 ? "s" : ""} failed`));
    signal?.removeEventListener("abort", onAbort);
    for (const cleanup of this.cleanups) cleanup();
    this.#controller?.abort();
    this.isRunning = false;
    this.duration = Number(process.hrtime.bigint() - start) / 1e6;
    if (parent.parent === undefined) report(this);
    this.#finished.resolve();
  }
}

/** `args` are a name, options and a function, any of which may be left out. */
export function declare(parent: Test, kind: Test["kind"], args: unknown[], extra?: object): Promise<void> {
  const body = args.find((arg) => typeof arg === "function") as Body | undefined;
  const options = args.find((arg) => typeof arg === "object");
  const name = (typeof args[0] === "string" && args[0]) || body?.name || "<anonymous>";
  if (parent.duration !== undefined) throw testFailure("test could not be started because its parent finished");
  return parent.add(new Test(parent, kind, name, { ...options, ...extra }, body));
}
