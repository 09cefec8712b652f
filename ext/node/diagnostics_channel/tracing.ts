// Groups of channels that report the phases of one operation.

import { invalidArgType } from "../../base/errors.ts";
import { validateFunction } from "../../base/validate.ts";
import { Channel, channel, type Subscriber } from "./channel.ts";

type Phase = "start" | "end" | "asyncStart" | "asyncEnd" | "error";
export type Channels = Partial<Record<Phase, Channel>>;
type Handlers = Partial<Record<Phase, Subscriber>>;
type Callback = (this: any, ...args: any[]) => any;

interface Context {
  result?: unknown;
  error?: unknown;
}

const { apply } = Reflect;

class ChannelGroup {
  declare readonly start: Channel;
  declare readonly end: Channel;
  #members: [Phase, Channel][];

  constructor(nameOrChannels: string | Channels, phases: Phase[]) {
    if (typeof nameOrChannels !== "string" && (typeof nameOrChannels !== "object" || nameOrChannels === null)) {
      throw invalidArgType("nameOrChannels", ["string", "object", new.target.name], nameOrChannels);
    }
    this.#members = phases.map((phase) => {
      const member =
        typeof nameOrChannels === "string" ? channel(`tracing:${nameOrChannels}:${phase}`) : nameOrChannels[phase];
      if (!(member instanceof Channel)) throw invalidArgType(`nameOrChannels.${phase}`, "Channel", member);
      Object.defineProperty(this, phase, { value: member });
      return [phase, member];
    });
  }

  get hasSubscribers(): boolean {
    return this.#members.some((member) => member[1].hasSubscribers);
  }

  subscribe(handlers: Handlers): void {
    for (const [phase, member] of this.#members) if (handlers[phase]) member.subscribe(handlers[phase]);
  }

  /** Returns whether every handler was subscribed. */
  unsubscribe(handlers: Handlers): boolean {
    return this.#members
      .map(([phase, member]) => !handlers[phase] || member.unsubscribe(handlers[phase]))
      .every(Boolean);
  }
}

/** Calls `body` between a message on each of two channels, in the stores of the first. */
function between<Result>(start: Channel, end: Channel, context: unknown, body: () => Result): Result {
  return start.runStores(context, () => {
    try {
      return body();
    } finally {
      end.publish(context);
    }
  });
}

export class BoundedChannel extends ChannelGroup {
  constructor(nameOrChannels: string | Channels) {
    super(nameOrChannels, ["start", "end"]);
  }

  withScope(context: object = {}): Disposable {
    if (!this.hasSubscribers) return new DisposableStack();
    const scope = this.start.withStoreScope(context);
    scope.defer(() => this.end.publish(context));
    return scope;
  }

  run(context: object, fn: Callback, thisArg?: unknown, ...args: unknown[]): unknown {
    if (!this.hasSubscribers) return apply(fn, thisArg, args);
    return between(this.start, this.end, context ?? {}, () => apply(fn, thisArg, args));
  }
}

export class TracingChannel extends ChannelGroup {
  declare readonly asyncStart: Channel;
  declare readonly asyncEnd: Channel;
  declare readonly error: Channel;

  constructor(nameOrChannels: string | Channels) {
    super(nameOrChannels, ["start", "end", "asyncStart", "asyncEnd", "error"]);
  }

  #fail(context: Context, error: unknown): void {
    context.error = error;
    this.error.publish(context);
  }

  #trace<Result>(context: Context, body: () => Result): Result {
    return between(this.start, this.end, context, () => {
      try {
        return body();
      } catch (error) {
        this.#fail(context, error);
        throw error;
      }
    });
  }

  traceSync(fn: Callback, context: Context = {}, thisArg?: unknown, ...args: unknown[]): unknown {
    if (!this.hasSubscribers) return apply(fn, thisArg, args);
    return this.#trace(context, () => (context.result = apply(fn, thisArg, args)));
  }

  tracePromise(fn: Callback, context: Context = {}, thisArg?: unknown, ...args: unknown[]): unknown {
    if (!this.hasSubscribers) return apply(fn, thisArg, args);
    const settled = () => {
      this.asyncStart.publish(context);
      this.asyncEnd.publish(context);
    };
    const fulfilled = (result: unknown) => {
      context.result = result;
      settled();
      return result;
    };
    const rejected = (error: unknown) => {
      this.#fail(context, error);
      settled();
      throw error;
    };
    return this.#trace(context, () => {
      const result = apply(fn, thisArg, args);
      return typeof result?.then === "function" ? result.then(fulfilled, rejected) : (context.result = result);
    });
  }

  traceCallback(fn: Callback, position = -1, context: Context = {}, thisArg?: unknown, ...args: unknown[]): unknown {
    if (!this.hasSubscribers) return apply(fn, thisArg, args);
    const callback = args.at(position);
    validateFunction(callback, "callback");
    const settle = (self: unknown, outcome: unknown[]) => {
      if (outcome[0]) this.#fail(context, outcome[0]);
      else context.result = outcome[1];
      return between(this.asyncStart, this.asyncEnd, context, () => apply(callback, self, outcome));
    };
    const traced = args.with(position, function (this: unknown, ...outcome: unknown[]) {
      return settle(this, outcome);
    });
    return this.#trace(context, () => apply(fn, thisArg, traced));
  }
}
