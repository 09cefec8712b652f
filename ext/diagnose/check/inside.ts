// A thread under `weft check`: its `Atomics` are switch points, and its `Date` and `Math.random` repeat from run to run.

import { op_now, op_time_origin } from "ext:ops";
import { hot } from "../../base/hot.ts";
import { addSource, NOTIFICATION, removeSource } from "../../event_loop/loop.ts";
import { probes } from "../../event_loop/probes.ts";
import { thisThread } from "../../event_loop/thread.ts";
import { MAX_DELAY, clearTimeout, setTimeout } from "../../event_loop/timers.ts";
import { installWasmStreaming } from "../../web/wasm_streaming.ts";

/** The functions of `inside.rs`. */
interface Scheduler {
  /** Returns, when it is this thread's turn again, whether it has been stopped meanwhile. */
  step(operation: string): boolean;
  /** Says what the step under way has turned out to be. */
  rename(operation: string): void;
  /** The address of a typed array's first element, or 0 if it is not shared. */
  locate(array: unknown): number;
  access(address: number, size: number, changes: boolean, detail: string): void;
  /** Returns whether it was notified. It calls `takeInterrupts` whenever it wakes. */
  wait(address: number, index: number, timeout: number, takeInterrupts: () => void): boolean;
  enlist(address: number, token: number): void;
  /** False if the waiter has been notified. */
  withdraw(address: number, token: number): boolean;
  notify(address: number, count: number): number;
}

type Operation = (array: Int32Array, index: number, ...operands: any[]) => any;

const UPDATES = ["add", "and", "compareExchange", "exchange", "load", "or", "store", "sub", "xor"] as const;

/** How a step is worded that runs a task of each kind. Those of the others say too little to replace a name. */
const TASKS: Record<string, string> = {
  message: "receives a message",
  report: "hears from a worker",
  timer: "runs a timer",
  immediate: "runs an immediate",
  "I/O": "finishes I/O",
  "worker exit": "sees a worker exit",
  "task result": "receives a task's result",
};

function replace(object: object, name: string, value: (...args: any[]) => unknown): void {
  const { length } = (object as Record<string, () => void>)[name];
  Object.defineProperties(value, { name: { value: name }, length: { value: length } });
  Object.defineProperty(object, name, { value });
}

function scheduleAtomics(scheduler: Scheduler, atomics: Atomics): void {
  const { load } = atomics;

  /** Makes a switch point of a method, which `perform` then stands in for on shared memory. */
  function schedule(name: keyof typeof Atomics & string, perform: (original: Operation, address: number) => Operation) {
    const original = atomics[name] as Operation;
    replace(atomics, name, (array: Int32Array, given: unknown, ...operands: unknown[]) => {
      const start = scheduler.locate(array);
      if (start === 0) return original(array, given as number, ...operands);
      const index = Math.trunc(+(given as number)) || 0;
      probes.step!(`Atomics.${name}`);
      return perform(original, start + index * array.BYTES_PER_ELEMENT)(array, index, ...operands);
    });
  }

  for (const name of UPDATES) {
    schedule(name, (original, address) => (array, index, ...operands) => {
      const before = load(array, index);
      const result = original(array, index, ...operands);
      const after = load(array, index);
      const detail = `[${index}] ${before === after ? `is ${before}` : `${before} -> ${after}`}`;
      scheduler.access(address, array.BYTES_PER_ELEMENT, before !== after, detail);
      return result;
    });
  }

  // With no time to wait and nobody to wake, V8's own methods only check the arguments and compare.
  schedule("notify", (original, address) => (array, index, count) => {
    original(array, index, 0);
    const woken = scheduler.notify(address, count === undefined ? Infinity : +count);
    scheduler.access(address, 0, false, `[${index}] wakes ${woken}`);
    return woken;
  });

  /** Returns the milliseconds to wait for, or else the result. */
  function compare(isEqual: boolean, array: Int32Array, index: number, address: number, timeout: any): number | string {
    scheduler.access(address, array.BYTES_PER_ELEMENT, false, `[${index}] is ${load(array, index)}`);
    const milliseconds = Number.isNaN((timeout = +timeout)) ? Infinity : timeout;
    return !isEqual ? "not-equal" : milliseconds > 0 ? milliseconds : "timed-out";
  }

  schedule("wait", (original, address) => (array, index, value, timeout) => {
    const left = compare(original(array, index, value, 0) !== "not-equal", array, index, address, timeout);
    if (typeof left === "string") return left;
    return scheduler.wait(address, index, left, () => {}) ? "ok" : "timed-out";
  });

  schedule("waitAsync", (original, address) => (array, index, value, timeout) => {
    const left = compare(original(array, index, value, 0).value !== "not-equal", array, index, address, timeout);
    return typeof left === "string" ? { async: false, value: left } : { async: true, value: waitAsync(address, left) };
  });

  function waitAsync(address: number, timeout: number): Promise<string> {
    const { promise, resolve } = Promise.withResolvers<string>();
    const settle = (result: string) => {
      scheduler.rename(`ends an Atomics.waitAsync with "${result}"`);
      removeSource(token);
      clearTimeout(timer);
      hot.expect(NOTIFICATION, 0);
      resolve(result);
    };
    const token = addSource(() => settle("ok"), "threads");
    const timeOut = () => scheduler.withdraw(address, token) && settle("timed-out");
    const timer = timeout > MAX_DELAY ? undefined : setTimeout(timeOut, Math.ceil(timeout)).unref();
    hot.expect(NOTIFICATION, 1);
    scheduler.enlist(address, token);
    return promise;
  }
}

function virtualizeDate(): void {
  const now = () => Math.floor(op_time_origin() + op_now());
  replace(Date, "now", now);
  globalThis.Date = Date.prototype.constructor = new Proxy(Date, {
    apply: (Original) => new Original(now()).toString(),
    construct: (Original, args, Class) => Reflect.construct(Original, args.length === 0 ? [now()] : args, Class),
  });
}

/** Each thread has a sequence of its own, which is a Weyl sequence put through MurmurHash3's finalizer. */
function seedRandom(): void {
  let state: number | undefined;
  const next = () => {
    let bits = (state = ((state ?? Math.imul(thisThread.id + 1, 0x632be5ab)) + 0x9e3779b9) | 0);
    bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return (bits ^ (bits >>> 16)) >>> 0;
  };
  replace(Math, "random", () => (next() * 2 ** 21 + (next() >>> 11)) / 2 ** 53);
}

/** V8 would compile on threads of its own, and finish when it liked. */
function compileWebAssemblyAtOnce(): void {
  const { WebAssembly } = globalThis as any;
  const { Instance, Module } = WebAssembly;
  replace(WebAssembly, "compile", async (bytes, options) => new Module(bytes, options));
  replace(WebAssembly, "instantiate", async (source, imports, options) => {
    if (source instanceof Module) return new Instance(source, imports);
    const module = new Module(source, options);
    return { module, instance: new Instance(module, imports) };
  });
  // The streaming forms keep the two functions that they were installed with.
  installWasmStreaming();
}

export function submitTo(scheduler: Scheduler): void {
  probes.step = (operation) => {
    // V8 acts on a termination at the next loop edge, and the operation must not happen first.
    if (scheduler.step(operation)) for (;;);
  };
  probes.task = (kind = "") => {
    const operation =
      TASKS[kind] ?? (kind.startsWith("task") ? `runs ${kind === "task" ? "a task" : kind}` : undefined);
    if (operation !== undefined) scheduler.rename(operation);
  };
  probes.context = (atomics) => scheduleAtomics(scheduler, atomics);
  scheduleAtomics(scheduler, Atomics);
  compileWebAssemblyAtOnce();
  virtualizeDate();
  seedRandom();
}
