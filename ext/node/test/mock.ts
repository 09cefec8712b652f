// Mock functions and methods.

import { invalidArgValue, notSupported } from "../../base/errors.ts";
import { validateFunction, validateInteger, validateObject } from "../../base/validate.ts";

interface Call {
  arguments: unknown[];
  error: unknown;
  result: unknown;
  stack: Error;
  target: Function | undefined;
  this: unknown;
}

interface Options {
  times?: number;
  getter?: boolean;
  setter?: boolean;
}

/** The `mock` property of a mock function. */
class MockFunctionContext {
  #calls: Call[] = [];
  #implementation: Function;
  readonly #once = new Map<number, Function>();
  readonly #original: Function;
  readonly #putBack: (() => void) | undefined;

  constructor(original: Function, implementation: Function, putBack?: () => void) {
    this.#original = original;
    this.#implementation = implementation;
    this.#putBack = putBack;
  }

  /** The mock function, which turns back into the original after `times` calls. */
  static wrap(mock: MockFunctionContext, times = Infinity): Function {
    if (times !== Infinity) validateInteger(times, "options.times", 1);
    const record = (self: unknown, args: unknown[], newTarget?: Function) => {
      const index = mock.#calls.length;
      const fn = mock.#once.get(index) ?? mock.#implementation;
      mock.#once.delete(index);
      if (index + 1 === times) mock.restore();
      let result, error;
      try {
        return (result = newTarget ? Reflect.construct(fn, args, newTarget) : Reflect.apply(fn, self, args));
      } catch (thrown) {
        throw (error = thrown);
      } finally {
        const target = newTarget && mock.#original;
        mock.#calls.push({ arguments: args, error, result, stack: new Error(), target, this: target ? result : self });
      }
    };
    return new Proxy(mock.#original, {
      apply: (_, self, args) => record(self, args),
      construct: (_, args, newTarget) => record(undefined, args, newTarget),
      get: (target, key, receiver) => (key === "mock" ? mock : Reflect.get(target, key, receiver)),
    });
  }

  get calls(): Call[] {
    return [...this.#calls];
  }

  callCount(): number {
    return this.#calls.length;
  }

  mockImplementation(implementation: Function): void {
    validateFunction(implementation, "implementation");
    this.#implementation = implementation;
  }

  mockImplementationOnce(implementation: Function, onCall = this.#calls.length): void {
    validateFunction(implementation, "implementation");
    validateInteger(onCall, "onCall", this.#calls.length);
    this.#once.set(onCall, implementation);
  }

  resetCalls(): void {
    this.#calls = [];
  }

  restore(): void {
    this.#implementation = this.#original;
    this.#putBack?.();
  }
}

function findProperty(object: object | null, name: PropertyKey): PropertyDescriptor | undefined {
  if (object === null) return undefined;
  return Object.getOwnPropertyDescriptor(object, name) ?? findProperty(Object.getPrototypeOf(object), name);
}

/** Parts trailing arguments into the functions given and the options after them. */
function split(args: unknown[]): [(Function | undefined)[], Options] {
  const options = typeof args.at(-1) === "object" ? args.pop() : {};
  validateObject(options, "options");
  for (const fn of args) if (fn !== undefined) validateFunction(fn, "implementation");
  return [args as Function[], options];
}

export class MockTracker {
  #mocks: MockFunctionContext[] = [];

  fn(...args: unknown[]): Function {
    const [[original = function () {}, implementation = original], { times }] = split(args);
    return this.#track(new MockFunctionContext(original, implementation), times);
  }

  method(object: object, name: PropertyKey, ...args: unknown[]): Function {
    if (typeof object !== "function") validateObject(object, "object");
    const [[implementation], { getter, setter, times }] = split(args);
    if (getter && setter) throw invalidArgValue("options.setter", setter, "cannot be used with 'options.getter'");
    const slot = getter ? "get" : setter ? "set" : "value";
    const descriptor = findProperty(object, name);
    const original = descriptor?.[slot];
    if (typeof original !== "function") throw invalidArgValue("methodName", original, "must be a method");
    const own = Object.hasOwn(object, name);
    const putBack = () =>
      own ? Object.defineProperty(object, name, descriptor!) : Reflect.deleteProperty(object, name);
    const mocked = this.#track(new MockFunctionContext(original, implementation ?? original, putBack), times);
    Object.defineProperty(object, name, {
      ...descriptor,
      configurable: descriptor!.configurable || !own,
      [slot]: mocked,
    });
    return mocked;
  }

  getter(object: object, name: PropertyKey, ...args: unknown[]): Function {
    const [[implementation], options] = split(args);
    return this.method(object, name, implementation, { ...options, getter: true });
  }

  setter(object: object, name: PropertyKey, ...args: unknown[]): Function {
    const [[implementation], options] = split(args);
    return this.method(object, name, implementation, { ...options, setter: true });
  }

  /** Last first, so that a method mocked twice ends as it began. */
  restoreAll(): void {
    for (const mock of this.#mocks.toReversed()) mock.restore();
  }

  reset(): void {
    this.restoreAll();
    this.#mocks = [];
  }

  get timers(): never {
    throw notSupported("mock.timers");
  }

  module(): never {
    throw notSupported("mock.module()");
  }

  property(): never {
    throw notSupported("mock.property()");
  }

  #track(mock: MockFunctionContext, times: number | undefined): Function {
    this.#mocks.push(mock);
    return MockFunctionContext.wrap(mock, times);
  }
}
