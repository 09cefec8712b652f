// `AsyncResource`: a saved async context in which to run callbacks later.

import { codedError } from "../../base/errors.ts";
import { validateFunction, validateString } from "../../base/validate.ts";
import { getAsyncContext, setAsyncContext } from "../../event_loop/async_context.ts";

export interface ResourceOptions {
  triggerAsyncId?: number;
  requireManualDestroy?: boolean;
}

type Callback = (this: any, ...args: any[]) => any;

interface Scope {
  resource: object;
  id: number;
  trigger: number;
  context: unknown;
}

// Not a private field: packages wrap resources in proxies, and inherit from them with `Object.create`.
const SCOPE = Symbol("asyncScope");
const { apply } = Reflect;

let current: Scope = { resource: {}, id: 1, trigger: 0, context: undefined };
let lastId = current.id;

export const executionAsyncId = (): number => current.id;
export const executionAsyncResource = (): object => current.resource;
export const triggerAsyncId = (): number => current.trigger;

export class AsyncResource {
  declare [SCOPE]: Scope;

  constructor(type: string, options: ResourceOptions | number = {}) {
    validateString(type, "type");
    const given = typeof options === "number" ? options : options.triggerAsyncId;
    const trigger = given === undefined ? current.id : given;
    if (!Number.isSafeInteger(trigger) || trigger < -1) {
      throw codedError(RangeError, "ERR_INVALID_ASYNC_ID", `Invalid triggerAsyncId value: ${trigger}`);
    }
    this[SCOPE] = { resource: this, id: ++lastId, trigger, context: getAsyncContext() };
  }

  static bind(fn: Callback, type?: string, thisArg?: unknown): Callback {
    return new AsyncResource(type || fn?.name || "bound-anonymous-fn").bind(fn, thisArg);
  }

  runInAsyncScope<Result>(fn: (...args: any[]) => Result, thisArg?: unknown, ...args: unknown[]): Result {
    const outer = current;
    const outerContext = getAsyncContext();
    const scope = this[SCOPE];
    setAsyncContext(scope.context);
    current = scope;
    try {
      return apply(fn, thisArg, args);
    } finally {
      current = outer;
      setAsyncContext(outerContext);
    }
  }

  bind(fn: Callback, thisArg?: unknown): Callback {
    validateFunction(fn, "fn");
    const run = (self: unknown, args: unknown[]) => this.runInAsyncScope(fn, self, ...args);
    function bound(this: unknown, ...args: unknown[]) {
      return run(thisArg === undefined ? this : thisArg, args);
    }
    return Object.defineProperty(bound, "length", { value: fn.length });
  }

  /** This only calls hooks, and there can be none. */
  emitDestroy(): this {
    return this;
  }

  asyncId(): number {
    return this[SCOPE].id;
  }

  triggerAsyncId(): number {
    return this[SCOPE].trigger;
  }
}
