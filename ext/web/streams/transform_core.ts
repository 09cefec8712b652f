// The insides of a transform stream: a writable side that feeds a readable one.

import { invalidState } from "./idl.ts";
import { adopt, attempt, deferred, DONE, noop, upon } from "./promises.ts";
import { DefaultCore } from "./readable_core.ts";
import { counting, type Strategy } from "./strategies.ts";
import { WritableCore } from "./writable_core.ts";

export interface Transformer {
  transform: (chunk: any) => unknown;
  flush: (() => unknown) | undefined;
  cancel: ((reason: unknown) => unknown) | undefined;
}

export class TransformCore {
  readonly readable: DefaultCore;
  readonly writable: WritableCore;
  /** The readable side wants no chunk now. */
  backpressure = true;

  /** Dropped once it will not be called again. */
  #transformer: Transformer | undefined;
  /** The write that waits for the backpressure to end. */
  #blocked: PromiseWithResolvers<void> | undefined;
  /** The outcome of whichever came first of a close, an abort and a cancellation. */
  #ending: Promise<void> | undefined;

  constructor(transformer: Transformer, writable: Strategy = counting(1), readable: Strategy = counting(0)) {
    this.#transformer = transformer;
    this.writable = new WritableCore(
      { write: (chunk) => this.#write(chunk), close: () => this.#close(), abort: (reason) => this.#abort(reason) },
      writable,
    );
    const source = { pull: () => this.#unblock(), cancel: (reason: unknown) => this.#cancel(reason) };
    this.readable = new DefaultCore(source, readable);
  }

  /** Starts both sides, once what `begin` returns has been fulfilled. */
  start(begin: () => unknown = noop): this {
    const ready = deferred<unknown>();
    this.writable.start(ready.promise);
    this.readable.start(ready.promise);
    ready.resolve(begin());
    return this;
  }

  enqueue(chunk: unknown): void {
    const { readable } = this;
    if (!readable.isOpen) throw invalidState("Unable to enqueue");
    try {
      readable.enqueue(chunk);
    } catch (error) {
      this.#errorWritable(error);
      throw readable.storedError;
    }
    if (!readable.wantsChunk) this.backpressure = true;
  }

  /** For the write under way to wait on, while there is backpressure. A failure ends that too. */
  wanted(): Promise<void> {
    return (this.#blocked = deferred()).promise;
  }

  error(error: unknown): void {
    this.readable.error(error);
    this.#errorWritable(error);
  }

  terminate(): void {
    this.readable.close();
    this.#errorWritable(invalidState("TransformStream has been terminated"));
  }

  #errorWritable(error: unknown): void {
    this.#transformer = undefined;
    this.writable.error(error);
    this.#unblock();
  }

  #unblock(): void {
    this.backpressure = false;
    this.#blocked?.resolve();
    this.#blocked = undefined;
  }

  #write(chunk: unknown): Promise<unknown> {
    return this.backpressure ? upon(this.wanted(), () => this.#transform(chunk)) : this.#transform(chunk);
  }

  #transform(chunk: unknown): Promise<unknown> {
    this.#throwIfWritableFailed();
    // The readable side is being cancelled, which will error this one.
    if (this.#transformer === undefined) return upon(this.#ending!, () => this.#throwIfWritableFailed());
    const outcome = attempt(this.#transformer.transform, chunk);
    return outcome === DONE ? DONE : upon(outcome, undefined, this.#transformFailed);
  }

  #transformFailed = (error: unknown): never => {
    this.error(error);
    throw error;
  };

  #throwIfWritableFailed(): void {
    if (this.writable.state === "erroring") throw this.writable.storedError;
  }

  #close(): Promise<void> {
    const { readable } = this;
    return this.#end(this.#transformer?.flush, undefined, readable, () => readable.close());
  }

  #abort(reason: unknown): Promise<void> {
    const { readable } = this;
    return this.#end(this.#transformer?.cancel, reason, readable, () => readable.error(reason));
  }

  #cancel(reason: unknown): Promise<void> {
    return this.#end(this.#transformer?.cancel, reason, this.writable, () => this.#errorWritable(reason));
  }

  /** Tells the transformer that one side has ended, and then has `propagate` end the `other`. */
  #end(
    algorithm: ((reason: unknown) => unknown) | undefined,
    reason: unknown,
    other: DefaultCore | WritableCore,
    propagate: () => void,
  ): Promise<void> {
    if (this.#ending !== undefined) return this.#ending;
    const { promise, resolve, reject } = deferred();
    this.#ending = promise;
    const outcome = attempt(algorithm, reason);
    this.#transformer = undefined;
    upon(
      outcome === DONE ? DONE : adopt(outcome),
      () => {
        if (other.state === "errored") return reject(other.storedError);
        propagate();
        resolve();
      },
      (error) => {
        if (other === this.writable) this.#errorWritable(error);
        else other.error(error);
        reject(error);
      },
    );
    return promise;
  }
}
