// Splits a readable stream in two.

import { ByteCore } from "./byte_core.ts";
import { deferred, soon, upon } from "./promises.ts";
import { DefaultCore, type ReadableCore, Reader, type ReadRequest, type Source } from "./readable_core.ts";
import { counting } from "./strategies.ts";

type Side = 0 | 1;

export function tee(stream: ReadableCore): ReadableCore[] {
  return (stream instanceof ByteCore ? new ByteTee(stream) : new DefaultTee(stream)).branches;
}

abstract class Tee<Core extends ReadableCore> {
  readonly branches: [Core, Core];
  protected readonly stream: Core;
  #cancelled = [false, false];
  #reasons: unknown[] = [undefined, undefined];
  /** What `cancel` returns on either branch. */
  #cancellation = deferred();
  #isReading = false;
  /** The branch that asked for more during the present read. */
  #waiting: Side | undefined;

  constructor(stream: Core, createBranch: (source: Source) => Core) {
    this.stream = stream;
    this.lock(false);
    const branch = (side: Side) =>
      createBranch({ pull: () => this.#pull(side), cancel: (reason) => this.#cancel(side, reason) }).start();
    this.branches = [branch(0), branch(1)];
  }

  /** Starts a read on behalf of one branch. */
  protected abstract read(side: Side): void;

  /** Takes a reader of that kind, in place of the present one. */
  protected lock(isByob: boolean): void {
    const reader = new Reader(this.stream, isByob);
    upon(reader.closed.promise, undefined, (error) => {
      if (this.stream.reader !== reader) return;
      for (const branch of this.branches) branch.error(error);
      this.#ended();
    });
  }

  /** A read that gives its chunk to `share`, or else closes the branches and calls `closed`. */
  protected request<T>(share: (chunk: T) => void, closed?: (remainder?: T) => void): ReadRequest<T> {
    return {
      // An error of the stream takes a microtask to reach the branches, and no chunk may overtake it.
      chunk: (chunk) =>
        soon(() => {
          this.#waiting = undefined;
          share(chunk);
          this.#isReading = false;
          if (this.#waiting !== undefined) this.#pull(this.#waiting);
        }),
      close: (remainder) => {
        this.#isReading = false;
        for (const branch of this.branches) this.#close(branch);
        closed?.(remainder);
        this.#ended();
      },
      error: () => void (this.#isReading = false),
    };
  }

  /** Gives up, because a chunk could not be copied. */
  protected fail(error: unknown): void {
    for (const branch of this.branches) branch.error(error);
    this.#cancellation.resolve(this.stream.cancel(error));
  }

  #close(branch: Core): void {
    try {
      branch.close();
    } catch {
      // The branch ended within an element of its reader's view, and has errored itself.
    }
  }

  #pull(side: Side): void {
    if (this.#isReading) {
      if (this.#waiting !== 0) this.#waiting = side;
    } else {
      this.#isReading = true;
      this.read(side);
    }
  }

  #cancel(side: Side, reason: unknown): Promise<void> {
    this.#cancelled[side] = true;
    this.#reasons[side] = reason;
    if (this.#cancelled[1 - side]) this.#cancellation.resolve(this.stream.cancel(this.#reasons));
    return this.#cancellation.promise;
  }

  #ended(): void {
    if (!this.#cancelled[0] || !this.#cancelled[1]) this.#cancellation.resolve();
  }
}

class DefaultTee extends Tee<ReadableCore> {
  #request = this.request((chunk) => {
    this.branches[0].enqueue(chunk);
    this.branches[1].enqueue(chunk);
  });

  constructor(stream: ReadableCore) {
    super(stream, (source) => new DefaultCore(source, counting(1)));
  }

  protected read(): void {
    this.stream.read(this.#request);
  }
}

/** Reads straight into the buffer of the branch that asks, if it has one, and copies for the other. */
class ByteTee extends Tee<ByteCore> {
  constructor(stream: ByteCore) {
    super(stream, (source) => new ByteCore(source, 0));
  }

  protected read(side: Side): void {
    const view = this.branches[side].fillRequest?.view ?? undefined;
    const isByob = view !== undefined;
    if (this.stream.reader!.isByob !== isByob) {
      this.stream.reader!.release();
      this.lock(isByob);
    }
    const first = isByob ? side : 0;
    const request = this.request<Uint8Array>(
      (chunk) => this.#share(chunk, first, isByob),
      (remainder) => this.#returnBuffers(first, remainder),
    );
    if (isByob) this.stream.readInto(view, 1, request);
    else this.stream.read(request);
  }

  #share(chunk: Uint8Array, side: Side, isByob: boolean): void {
    const own = this.branches[side];
    const other = this.branches[1 - side]!;
    let copy = chunk;
    try {
      if (own.isOpen && other.isOpen) copy = new Uint8Array(chunk);
    } catch (error) {
      return this.fail(error);
    }
    if (!isByob) own.enqueue(chunk);
    else if (own.hasTargets) own.respondWithView(chunk);
    other.enqueue(copy);
  }

  /** Ends the reads into buffers that wait on the closed branches. */
  #returnBuffers(side: Side, remainder: Uint8Array | undefined): void {
    const own = this.branches[side];
    const other = this.branches[1 - side]!;
    if (own.hasTargets && remainder !== undefined) own.respondWithView(remainder);
    else if (own.hasTargets) own.respond(0);
    if (other.hasTargets) other.respond(0);
  }
}
