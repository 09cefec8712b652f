// `weft:pool`.

import { op_cores } from "ext:ops";
import type { ResourceLimits } from "node:worker_threads";
import { invalidArgType } from "../base/errors.ts";
import { markPlatformObject } from "../base/platform_object.ts";
import { validateArray, validateInteger, validateObject, validateString } from "../base/validate.ts";
import { Client } from "./pool/client.ts";
import { currentTask } from "./pool/current.ts";
import { TIMED_OUT } from "./pool/outcomes.ts";
import { job, numberOf } from "./pool/recipes.ts";
import { Moved } from "./pool/transfer.ts";
import { abortError, checkOptions, timeoutError, type WaitOptions } from "./wait_options.ts";
import defer * as workerOptions from "../workers/node_worker_options.ts";
import defer * as iteration from "./pool/iteration.ts";

interface PoolOptions {
  size?: number;
  maxQueue?: number;
  name?: string;
  resourceLimits?: ResourceLimits;
}

const MAX_SIZE = 1024;
const NO_ARGUMENTS: unknown[] = [];
const SHARED: PoolOptions = {};
const poolType = { name: "Pool" };

/** A pool or an actor that nobody can reach any more finishes its tasks and stops. */
const unreachable = new FinalizationRegistry<Client>((client) => void client.close());

function createClient(options: PoolOptions): Client {
  validateObject(options, "options");
  const { size = op_cores(), maxQueue = 1_000_000, name = "pool", resourceLimits } = options;
  validateInteger(size, "options.size", 1, MAX_SIZE);
  if (maxQueue !== Infinity) validateInteger(maxQueue, "options.maxQueue", 1);
  validateString(name, "options.name");
  if (resourceLimits !== undefined) validateObject(resourceLimits, "options.resourceLimits");
  const limits = resourceLimits && workerOptions.toLimits(resourceLimits);
  return new Client(
    { size, maxQueue: Math.min(maxQueue, Number.MAX_SAFE_INTEGER), name, resourceLimits: limits },
    options === SHARED,
  );
}

function remote(client: Client): object {
  const call = job("call");
  const method =
    (name: string) =>
    async (...args: unknown[]) =>
      client.submit(call, [name, args], checkOptions(undefined));
  const target = { [Symbol.asyncDispose]: () => client.close() };
  // With a `then`, it would be taken for a promise. A method keeps the target, and so the actor, alive.
  const get = (_: object, key: string | symbol) =>
    typeof key === "symbol"
      ? target[key as typeof Symbol.asyncDispose]
      : key === "then"
        ? undefined
        : method(key).bind(target);
  unreachable.register(target, client);
  return new Proxy(target, { get });
}

let clientOf: (pool: Pool) => Client;

class Pool {
  #client: Client;
  #actors = new Set<Client>();

  constructor(options: PoolOptions = {}) {
    this.#client = createClient(options);
    markPlatformObject(this, poolType);
    unreachable.register(this, this.#client);
  }

  run(fn: unknown, args = NO_ARGUMENTS, options: WaitOptions | undefined = undefined): Promise<unknown> {
    try {
      const number = numberOf(fn);
      validateArray(args, "args");
      return this.#client.submit(number, args, checkOptions(options));
    } catch (error) {
      return Promise.reject(error);
    }
  }

  async *map(items: any, fn: unknown, options?: WaitOptions): AsyncGenerator<unknown> {
    if (!items?.[Symbol.asyncIterator] && !items?.[Symbol.iterator])
      throw invalidArgType("items", ["Iterable", "AsyncIterable"], items);
    this.#client.checkOpen();
    yield* iteration.map(this.#client, items, numberOf(fn), checkOptions(options));
  }

  async *stream(
    fn: unknown,
    args = NO_ARGUMENTS,
    options: WaitOptions | undefined = undefined,
  ): AsyncGenerator<unknown> {
    validateArray(args, "args");
    yield* iteration.stream(this.#client, numberOf(fn), args, checkOptions(options));
  }

  /** An actor is a pool of one thread that runs nothing else. */
  async actor(type: unknown, args = NO_ARGUMENTS): Promise<object> {
    const number = numberOf(type, "type");
    validateArray(args, "args");
    this.#client.checkOpen();
    const client = new Client({ ...this.#client.settings, size: 1 });
    this.#actors.add(client);
    client.onClosed = () => this.#actors.delete(client);
    try {
      await client.submit(job("construct"), [number, args], checkOptions(undefined));
    } catch (error) {
      await client.close();
      throw error;
    }
    return remote(client);
  }

  stats(): object {
    return this.#client.stats();
  }

  async close(): Promise<void> {
    await Promise.all([this.#client, ...this.#actors].map((client) => client.close()));
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  static {
    clientOf = (pool) => pool.#client;
  }
}

const pool = new Pool(SHARED);

export const sharedClient = clientOf!(pool);

const task = {
  get aborted(): boolean {
    return (currentTask()?.abortion() ?? 0) !== 0;
  },

  throwIfAborted(): void {
    const abortion = currentTask()?.abortion();
    if (abortion) throw abortion === TIMED_OUT ? timeoutError() : abortError();
  },
};

const transfer = (value: unknown, list: Iterable<object>): unknown => new Moved(value, list);

export default { Pool, pool, task, transfer };
