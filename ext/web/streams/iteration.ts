// Readable streams as async iterators, and iterables as readable streams.

import { isObject } from "../../base/validate.ts";
import { codedError, invalidThis } from "../../base/errors.ts";
import { invalidState } from "./idl.ts";
import { deferred, rejected, resolved, soon, upon } from "./promises.ts";
import { DefaultCore, type ReadableCore, Reader, type ReadRequest } from "./readable_core.ts";
import { counting } from "./strategies.ts";
import defer * as inspection from "../../node/util/inspect.ts";

const { apply } = Reflect;
const NAME = "ReadableStream AsyncIterator";

/** One call of `next` or `return`. */
class Step implements ReadRequest {
  readonly result = deferred<IteratorResult<unknown>>();
  isSettled = false;
  #hasWaited = false;
  #reader: Reader;

  constructor(reader: Reader) {
    this.#reader = reader;
  }

  next(): void {
    if (this.#reader.stream === undefined) this.close();
    else this.#reader.stream.read(this);
    this.#hasWaited = true;
  }

  return(value: unknown, preventCancel: boolean): void {
    const cancelled = preventCancel ? undefined : this.#reader.stream?.cancel(value);
    this.#reader.release();
    upon(
      cancelled ?? resolved(),
      () => this.close(value),
      (error) => this.error(error),
    );
  }

  chunk(value: unknown): void {
    // Web IDL takes a microtask here, in which the `pull` that gave the chunk can finish.
    if (this.#hasWaited) soon(() => this.#yield(value));
    else this.#yield(value);
  }

  #yield(value: unknown): void {
    this.isSettled = true;
    this.result.resolve({ value, done: false });
  }

  close(value?: unknown): void {
    this.isSettled = true;
    this.#reader.release();
    this.result.resolve({ value, done: true });
  }

  error(error: unknown): void {
    this.isSettled = true;
    this.#reader.release();
    this.result.reject(error);
  }
}

class StreamIterator {
  #reader: Reader;
  #preventCancel: boolean;
  /** Each step waits for the one before it. */
  #last: Step | undefined;

  constructor(stream: ReadableCore, preventCancel: boolean) {
    this.#reader = new Reader(stream);
    this.#preventCancel = preventCancel;
  }

  next(): Promise<IteratorResult<unknown>> {
    if (!isObject(this) || !(#reader in this)) return rejected(invalidThis(NAME));
    return this.#schedule(takeNext);
  }

  return(value: unknown): Promise<IteratorResult<unknown>> {
    if (!isObject(this) || !(#reader in this)) return rejected(invalidThis(NAME));
    return this.#schedule((step) => step.return(value, this.#preventCancel));
  }

  #schedule(perform: (step: Step) => void): Promise<IteratorResult<unknown>> {
    const previous = this.#last;
    const step = (this.#last = new Step(this.#reader));
    if (previous === undefined || previous.isSettled) {
      perform(step);
    } else {
      const proceed = () => perform(step);
      upon(previous.result.promise, proceed, proceed);
    }
    return step.result.promise;
  }
}

const takeNext = (step: Step): void => step.next();

const asyncIteratorPrototype = Object.getPrototypeOf(Object.getPrototypeOf(async function* () {}).prototype);
Object.setPrototypeOf(StreamIterator.prototype, asyncIteratorPrototype);
Reflect.deleteProperty(StreamIterator.prototype, "constructor");
Object.defineProperties(StreamIterator.prototype, {
  next: { enumerable: true },
  return: { enumerable: true },
  [Symbol.toStringTag]: { value: NAME, configurable: true },
});

export function iterate(stream: ReadableCore, preventCancel: boolean): AsyncIterableIterator<any> {
  return new StreamIterator(stream, preventCancel) as unknown as AsyncIterableIterator<any>;
}

function resultOf(result: unknown, method: string): Record<string, unknown> {
  if (isObject(result)) return result as Record<string, unknown>;
  throw invalidState(`The promise returned by the iterator.${method}() method must fulfill with an object`);
}

/** `ReadableStream.from`. */
export function coreFromIterable(iterable: any): ReadableCore {
  const openAsync = iterable?.[Symbol.asyncIterator] ?? undefined;
  const isAsync = openAsync !== undefined;
  const open = isAsync ? openAsync : iterable?.[Symbol.iterator];
  if (typeof open !== "function") {
    throw codedError(TypeError, "ERR_ARG_NOT_ITERABLE", `${inspection.inspect(iterable)} must be iterable`);
  }
  const iterator: any = apply(open, iterable, []);
  if (!isObject(iterator as unknown)) throw invalidState("The iterator method must return an object");
  const { next } = iterator;

  const forward = (result: unknown): void => {
    const step = resultOf(result, "next");
    if (step.done) stream.close();
    else stream.enqueue(step.value);
  };
  const pull = (): unknown => {
    const result: unknown = apply(next, iterator, []);
    if (isAsync) return upon(resolved(result), forward);
    // As in `for await`, the values of a synchronous iterator are awaited.
    const { done, value } = resultOf(result, "next");
    return upon(resolved(value), (chunk) => (done ? stream.close() : stream.enqueue(chunk)));
  };
  const cancel = (reason: unknown): unknown => {
    const close = iterator.return;
    if (close === undefined || close === null) return undefined;
    const result: unknown = apply(close, iterator, [reason]);
    if (isAsync) return upon(resolved(result), (step) => void resultOf(step, "return"));
    return resultOf(result, "return").value;
  };
  const stream = new DefaultCore({ pull, cancel }, counting(0));
  return stream.start();
}
