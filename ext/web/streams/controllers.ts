// What an underlying source holds: the controllers of readable streams, and requests to fill a buffer.

import { isObject } from "../../base/validate.ts";
import { invalidArgValue } from "../../base/errors.ts";
import { ByteCore, type FillRequest } from "./byte_core.ts";
import { byteCount, defineInterface, INTERNAL, invalidState, method, own, requireInternal, underlying } from "./idl.ts";
import { DefaultCore, type ReadableCore } from "./readable_core.ts";
import { readStrategy } from "./strategies.ts";
import { validateNonEmptyView, validateView } from "./views.ts";

/** The private state of each class, or `undefined` for any other value. */
const insides = {} as {
  values(value: unknown): DefaultCore | undefined;
  bytes(value: unknown): ByteCore | undefined;
  request(value: unknown): FillRequest | undefined;
};

const valuesOf = (self: unknown) => own(insides.values(self), "ReadableStreamDefaultController");
const bytesOf = (self: unknown) => own(insides.bytes(self), "ReadableByteStreamController");
const requestOf = (self: unknown) => own(insides.request(self), "ReadableStreamBYOBRequest");

function open<Core extends ReadableCore>(stream: Core): Core {
  if (stream.isOpen) return stream;
  const subject = stream instanceof ByteCore && !stream.closeRequested ? "ReadableStream" : "Controller";
  throw invalidState(`${subject} is already closed`);
}

/** The stream that is to be given `buffer` in answer to `request`. */
function askedBy(request: FillRequest, buffer: ArrayBuffer | undefined): ByteCore {
  if (request.stream === undefined) throw invalidState("This BYOB request has been invalidated");
  if (buffer!.detached) throw invalidState("Viewed ArrayBuffer is detached");
  return request.stream;
}

/** Builds and starts a stream from the arguments of `new ReadableStream`. */
export function coreFromSource(sourceArgument: unknown, strategyArgument: unknown): ReadableCore {
  const source = underlying(sourceArgument, "source");
  const strategy = readStrategy(strategyArgument, "strategy");
  let chunkSize = source.autoAllocateChunkSize;
  if (chunkSize !== undefined) chunkSize = byteCount(chunkSize, "source.autoAllocateChunkSize");
  const cancel = method(source, "source", "cancel");
  const pull = method(source, "source", "pull");
  const start = method(source, "source", "start");
  const { type } = source;
  const algorithms = {
    pull: pull && (() => pull(controller)),
    cancel: cancel && ((reason: unknown) => cancel(reason)),
  };
  let core;
  let controller: object;
  if (type === undefined) {
    core = new DefaultCore(algorithms, strategy(1));
    controller = new ReadableStreamDefaultController(INTERNAL, core);
  } else {
    if (`${type}` !== "bytes") throw invalidArgValue("source.type", type);
    const { highWaterMark, size } = strategy(0);
    if (size !== undefined) throw invalidArgValue("strategy.size", size, "cannot be set on a byte stream", RangeError);
    if (chunkSize === 0) throw invalidArgValue("source.autoAllocateChunkSize", chunkSize);
    core = new ByteCore(algorithms, highWaterMark, chunkSize);
    controller = new ReadableByteStreamController(INTERNAL, core);
  }
  return core.start(start?.(controller));
}

export class ReadableStreamDefaultController {
  #core: DefaultCore;

  static {
    insides.values = (value) => (isObject(value) && #core in value ? value.#core : undefined);
  }

  constructor(...[key, core]: [typeof INTERNAL, DefaultCore]) {
    requireInternal(key);
    this.#core = core;
  }

  get desiredSize(): number | null {
    return valuesOf(this).desiredSize;
  }

  close(): void {
    open(valuesOf(this)).close();
  }

  enqueue(chunk: unknown = undefined): void {
    open(valuesOf(this)).enqueue(chunk);
  }

  error(error: unknown = undefined): void {
    valuesOf(this).error(error);
  }
}

export class ReadableByteStreamController {
  #core: ByteCore;
  #lastRequest: ReadableStreamBYOBRequest | undefined;

  static {
    insides.bytes = (value) => (isObject(value) && #core in value ? value.#core : undefined);
  }

  constructor(...[key, core]: [typeof INTERNAL, ByteCore]) {
    requireInternal(key);
    this.#core = core;
  }

  get byobRequest(): ReadableStreamBYOBRequest | null {
    const request = bytesOf(this).fillRequest;
    if (request === null) return null;
    if (insides.request(this.#lastRequest) !== request) {
      this.#lastRequest = new ReadableStreamBYOBRequest(INTERNAL, request, this);
    }
    return this.#lastRequest!;
  }

  get desiredSize(): number | null {
    return bytesOf(this).desiredSize;
  }

  close(): void {
    open(bytesOf(this)).close();
  }

  enqueue(chunk: ArrayBufferView): void {
    const stream = bytesOf(this);
    validateNonEmptyView(chunk, "chunk");
    open(stream).enqueue(chunk);
  }

  error(error: unknown = undefined): void {
    bytesOf(this).error(error);
  }
}

export class ReadableStreamBYOBRequest {
  #request: FillRequest;
  #controller: ReadableByteStreamController;

  static {
    insides.request = (value) => (isObject(value) && #request in value ? value.#request : undefined);
    defineInterface(this, (self) => ({ view: self.view, controller: self.#controller }));
  }

  constructor(...[key, request, controller]: [typeof INTERNAL, FillRequest, ReadableByteStreamController]) {
    requireInternal(key);
    this.#request = request;
    this.#controller = controller;
  }

  get view(): Uint8Array | null {
    return requestOf(this).view;
  }

  respond(bytesWritten: number): void {
    const request = requestOf(this);
    const count = request.stream === undefined ? 0 : byteCount(bytesWritten, "bytesWritten");
    askedBy(request, request.view?.buffer).respond(count);
  }

  respondWithNewView(view: ArrayBufferView): void {
    const request = requestOf(this);
    validateView(view, "view");
    askedBy(request, view.buffer).respondWithView(view);
  }
}

defineInterface(ReadableStreamDefaultController, () => ({}));
defineInterface(ReadableByteStreamController, () => ({}));
