// The insides of a readable byte stream, which can fill buffers that its reader brings.

import { invalidArgValue } from "../../base/errors.ts";
import { Queue } from "../../base/queue.ts";
import { invalidState } from "./idl.ts";
import { ReadableCore, type ReadRequest, type Source } from "./readable_core.ts";
import { copyBytes, takeBuffer, type ViewClass, viewClassOf } from "./views.ts";

/** Queued bytes. */
interface Span {
  buffer: ArrayBuffer;
  offset: number;
  length: number;
}

/** A buffer that waits to be filled: the standard's "pull-into descriptor". */
interface Target extends Span {
  /** The buffer's length, which is still known when the source has detached it. */
  capacity: number;
  filled: number;
  minimum: number;
  View: ViewClass;
  elementSize: number;
  /** Its reader was released, so whatever is written to it goes to the queue. */
  orphaned: boolean;
}

/** The source's access to the first target. Both fields are cleared when that changes. */
export interface FillRequest {
  stream: ByteCore | undefined;
  view: Uint8Array<ArrayBuffer> | null;
}

function filledPart({ View, buffer, offset, filled, elementSize }: Target): ArrayBufferView {
  return new View(takeBuffer(buffer), offset, filled / elementSize);
}

export class ByteCore extends ReadableCore {
  #queue = new Queue<Span>();
  #queuedBytes = 0;
  #targets = new Queue<Target>();
  #fillRequest: FillRequest | null = null;
  #autoAllocate: number | undefined;

  constructor(source: Source, highWaterMark: number, autoAllocateChunkSize?: number) {
    super(source, highWaterMark);
    this.#autoAllocate = autoAllocateChunkSize;
  }

  get hasTargets(): boolean {
    return this.#targets.size > 0;
  }

  get fillRequest(): FillRequest | null {
    const target = this.#targets.first();
    if (this.#fillRequest === null && target !== undefined) {
      const { buffer, offset, length, filled } = target;
      this.#fillRequest = { stream: this, view: new Uint8Array(buffer, offset + filled, length - filled) };
    }
    return this.#fillRequest;
  }

  protected get queuedSize(): number {
    return this.#queuedBytes;
  }

  protected discardQueue(): void {
    this.#revokeFillRequest();
    this.#targets.clear();
    this.#queue.clear();
    this.#queuedBytes = 0;
  }

  protected serve(request: ReadRequest): void {
    if (this.#queuedBytes > 0) return this.#serveFromQueue(request);
    if (this.#autoAllocate !== undefined) {
      try {
        this.#targets.push(targetFor(new Uint8Array(this.#autoAllocate), 1));
      } catch (error) {
        return request.error(error);
      }
    }
    this.requests.push(request);
    this.pullIfNeeded();
  }

  /** Takes over the buffer of `view`, and gives it to `request` with at least `minimum` elements filled. */
  readInto(view: ArrayBufferView, minimum: number, request: ReadRequest): void {
    this.disturbed = true;
    if (this.state === "errored") return request.error(this.storedError);
    let target;
    try {
      target = targetFor(view, minimum);
    } catch (error) {
      return request.error(error);
    }
    const isFirst = !this.hasTargets;
    if (isFirst && this.state === "closed") return request.close(filledPart(target));
    if (isFirst && this.#queuedBytes > 0) {
      if (this.#fillFromQueue(target)) {
        const chunk = filledPart(target);
        this.refill(this.#queuedBytes === 0);
        return request.chunk(chunk);
      }
      if (this.closeRequested) return request.error(this.#failPartialRead());
    }
    this.#targets.push(target);
    this.requests.push(request);
    if (isFirst) this.pullIfNeeded();
  }

  override unlock(): void {
    const target = this.#targets.first();
    if (target !== undefined) {
      target.orphaned = true;
      this.#targets.clear();
      this.#targets.push(target);
    }
    super.unlock();
  }

  enqueue(chunk: ArrayBufferView): void {
    if (!this.isOpen) return;
    const { byteOffset: offset, byteLength: length } = chunk;
    const buffer = takeBuffer(chunk.buffer);
    const target = this.#targets.first();
    if (target !== undefined) {
      if (target.buffer.detached) throw invalidState("The BYOB request's buffer is detached");
      this.#revokeFillRequest();
      target.buffer = takeBuffer(target.buffer);
      if (target.orphaned) this.#queueOrphan();
    }
    if (this.reader?.isByob) {
      this.#push(buffer, offset, length);
      this.#commit(this.#fillTargets());
    } else {
      while (this.requests.size > 0 && this.#queuedBytes > 0) this.#serveFromQueue(this.requests.shift());
      if (this.requests.size === 0) {
        this.#push(buffer, offset, length);
      } else {
        if (this.hasTargets) this.#targets.shift();
        this.requests.shift().chunk(new Uint8Array(buffer, offset, length));
      }
    }
    this.pullIfNeeded();
  }

  close(): void {
    if (!this.isOpen) return;
    if (this.#queuedBytes > 0) {
      this.closeRequested = true;
      return;
    }
    const target = this.#targets.first();
    if (target !== undefined && target.filled % target.elementSize !== 0) throw this.#failPartialRead();
    this.finish();
  }

  /** Closes the stream, and gives a waiting reader's buffer back. */
  end(): void {
    this.close();
    if (this.state === "closed" && this.hasTargets) this.respond(0);
  }

  /** The source wrote `count` bytes to the first target. */
  respond(count: number): void {
    const target = this.#targets.first();
    if ((count === 0) !== (this.state === "closed")) throw invalidArgValue("bytesWritten", count);
    if (target.filled + count > target.length) throw invalidArgValue("bytesWritten", count, undefined, RangeError);
    this.#accept(target, target.buffer, count);
  }

  /** The source wrote `view`, in what was the first target's buffer before it was transferred. */
  respondWithView(view: ArrayBufferView): void {
    const target = this.#targets.first();
    const { buffer, byteOffset, byteLength } = view;
    if ((byteLength === 0) !== (this.state === "closed")) {
      throw invalidState(byteLength === 0 ? "View is zero-length" : "View is not zero-length");
    }
    const isInPlace = byteOffset === target.offset + target.filled && buffer.byteLength === target.capacity;
    if (!isInPlace || target.filled + byteLength > target.length) {
      throw invalidArgValue("view", view, undefined, RangeError);
    }
    this.#accept(target, buffer, byteLength);
  }

  #accept(target: Target, buffer: ArrayBufferLike, count: number): void {
    target.buffer = takeBuffer(buffer);
    target.filled += count;
    this.#revokeFillRequest();
    if (this.state === "closed") {
      if (target.orphaned) this.#targets.shift();
      const unfilled = [];
      while (this.reader?.isByob && unfilled.length < this.requests.size) unfilled.push(this.#targets.shift());
      this.#commit(unfilled);
    } else if (target.orphaned) {
      this.#queueOrphan();
      this.#commit(this.#fillTargets());
      while (!this.reader?.isByob && this.requests.size > 0 && this.#queuedBytes > 0) {
        this.#serveFromQueue(this.requests.shift());
      }
    } else if (target.filled >= target.minimum) {
      this.#targets.shift();
      const remainder = target.filled % target.elementSize;
      target.filled -= remainder;
      this.#pushCopy(target.buffer, target.offset + target.filled, remainder);
      this.#commit([target, ...this.#fillTargets()]);
    }
    this.pullIfNeeded();
  }

  /** Answers a read with each. That can run the program's code, so all else must be in order by now. */
  #commit(targets: Target[]): void {
    for (const target of targets) {
      if (this.requests.size === 0) return;
      const request = this.requests.shift();
      if (this.state === "closed") request.close(filledPart(target));
      else request.chunk(filledPart(target));
    }
  }

  #serveFromQueue(request: ReadRequest): void {
    const { buffer, offset, length } = this.#queue.shift();
    this.#queuedBytes -= length;
    this.refill(this.#queuedBytes === 0);
    request.chunk(new Uint8Array(buffer, offset, length));
  }

  /** Removes and returns the targets that the queue has enough bytes for. */
  #fillTargets(): Target[] {
    const ready = [];
    while (this.hasTargets && this.#queuedBytes > 0) {
      if (this.#fillFromQueue(this.#targets.first())) ready.push(this.#targets.shift());
    }
    return ready;
  }

  /** Returns whether `target` reached its minimum. If it did, it holds whole elements only. */
  #fillFromQueue(target: Target): boolean {
    const reachable = Math.min(target.filled + this.#queuedBytes, target.length);
    const aligned = reachable - (reachable % target.elementSize);
    const isReady = aligned >= target.minimum;
    for (const end = isReady ? aligned : reachable; target.filled < end;) {
      const span = this.#queue.first();
      const count = Math.min(end - target.filled, span.length);
      copyBytes(target.buffer, target.offset + target.filled, span.buffer, span.offset, count);
      target.filled += count;
      this.#queuedBytes -= count;
      span.offset += count;
      span.length -= count;
      if (span.length === 0) this.#queue.shift();
    }
    return isReady;
  }

  #queueOrphan(): void {
    const { buffer, offset, filled } = this.#targets.shift();
    this.#pushCopy(buffer, offset, filled);
  }

  #pushCopy(buffer: ArrayBuffer, offset: number, length: number): void {
    if (length === 0) return;
    const copy = new ArrayBuffer(length);
    copyBytes(copy, 0, buffer, offset, length);
    this.#push(copy, 0, length);
  }

  #push(buffer: ArrayBuffer, offset: number, length: number): void {
    this.#queue.push({ buffer, offset, length });
    this.#queuedBytes += length;
  }

  #revokeFillRequest(): void {
    if (this.#fillRequest === null) return;
    this.#fillRequest.stream = undefined;
    this.#fillRequest.view = null;
    this.#fillRequest = null;
  }

  #failPartialRead(): Error {
    const error = invalidState("Partial read");
    this.error(error);
    return error;
  }
}

function targetFor(view: ArrayBufferView, minimumElements: number): Target {
  const { byteOffset: offset, byteLength: length } = view;
  const View = viewClassOf(view);
  const elementSize = View.BYTES_PER_ELEMENT ?? 1;
  const buffer = takeBuffer(view.buffer);
  const minimum = minimumElements * elementSize;
  const capacity = buffer.byteLength;
  return { buffer, offset, length, capacity, filled: 0, minimum, View, elementSize, orphaned: false };
}
