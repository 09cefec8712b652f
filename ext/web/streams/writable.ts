// WritableStream, its writer and its controller.

import { isObject } from "../../base/validate.ts";
import { invalidArgValue, invalidThis } from "../../base/errors.ts";
import { markPlatformObject, type PlatformType } from "../../base/platform_object.ts";
import { defineInterface, instance, INTERNAL, invalidState, method, own, requireInternal, underlying } from "./idl.ts";
import { deferred, rejected, rejecting } from "./promises.ts";
import { readStrategy } from "./strategies.ts";
import { WritableCore, Writer } from "./writable_core.ts";
import defer * as transfer from "./transfer.ts";

/** The private state of each class, or `undefined` for any other value. */
const insides = {} as {
  stream(value: unknown): WritableCore | undefined;
  writer(value: unknown): Writer | undefined;
  controller(value: unknown): WritableCore | undefined;
};

const streamOf = (self: unknown) => own(insides.stream(self), "WritableStream");
const writerOf = (self: unknown) => own(insides.writer(self), "WritableStreamDefaultWriter");
const controlledBy = (self: unknown) => own(insides.controller(self), "WritableStreamDefaultController");

function unlocked(stream: WritableCore): WritableCore {
  if (stream.writer !== undefined) throw invalidState("WritableStream is locked");
  return stream;
}

const unbound = (): Error => invalidState("Writer is not bound to a WritableStream");

function lockedBy(self: unknown): WritableCore {
  const { stream } = writerOf(self);
  if (stream === undefined) throw unbound();
  return stream;
}

function coreFromSink(sinkArgument: unknown, strategyArgument: unknown): WritableCore {
  const sink = underlying(sinkArgument, "sink");
  const strategy = readStrategy(strategyArgument, "strategy");
  const abort = method(sink, "sink", "abort");
  const close = method(sink, "sink", "close");
  const start = method(sink, "sink", "start");
  const { type } = sink;
  const write = method(sink, "sink", "write");
  if (type !== undefined) throw invalidArgValue("type", type, undefined, RangeError);
  const algorithms = {
    write: write && ((chunk: unknown) => write(chunk, controller)),
    close: close && (() => close()),
    abort: abort && ((reason: unknown) => abort(reason)),
  };
  const core = new WritableCore(algorithms, strategy(1));
  const controller = new WritableStreamDefaultController(INTERNAL, core);
  return core.start(start?.(controller));
}

export class WritableStream {
  #core: WritableCore;

  static {
    insides.stream = (value) => (isObject(value) && #core in value ? value.#core : undefined);
  }

  constructor(sink: unknown = undefined, strategy: unknown = undefined) {
    this.#core = sink === INTERNAL ? (strategy as WritableCore) : coreFromSink(sink, strategy);
    markPlatformObject(this, writableStreamType);
  }

  get locked(): boolean {
    return streamOf(this).writer !== undefined;
  }

  abort(reason: unknown = undefined): Promise<void> {
    return rejecting(() => unlocked(streamOf(this)).abort(reason));
  }

  close(): Promise<void> {
    return rejecting(() => unlocked(streamOf(this)).close());
  }

  getWriter(): WritableStreamDefaultWriter {
    streamOf(this);
    return new WritableStreamDefaultWriter(this);
  }
}

export class WritableStreamDefaultWriter {
  #writer: Writer;

  static {
    insides.writer = (value) => (isObject(value) && #writer in value ? value.#writer : undefined);
  }

  constructor(stream: WritableStream) {
    this.#writer = new Writer(instance(insides.stream(stream), "stream", "WritableStream", stream));
  }

  get closed(): Promise<void> {
    return rejecting(() => writerOf(this).closed.promise);
  }

  get desiredSize(): number | null {
    return lockedBy(this).desiredSize;
  }

  get ready(): Promise<void> {
    return rejecting(() => writerOf(this).ready.promise);
  }

  abort(reason: unknown = undefined): Promise<void> {
    return rejecting(() => lockedBy(this).abort(reason));
  }

  close(): Promise<void> {
    return rejecting(() => lockedBy(this).close());
  }

  releaseLock(): void {
    writerOf(this).release();
  }

  write(chunk: unknown = undefined): Promise<void> {
    const writer = insides.writer(this);
    if (writer === undefined) return rejected(invalidThis("WritableStreamDefaultWriter"));
    if (writer.stream === undefined) return rejected(unbound());
    const request = deferred();
    writer.stream.write(writer, chunk, request);
    return request.promise;
  }
}

export class WritableStreamDefaultController {
  #core: WritableCore;

  static {
    insides.controller = (value) => (isObject(value) && #core in value ? value.#core : undefined);
  }

  constructor(...[key, core]: [typeof INTERNAL, WritableCore]) {
    requireInternal(key);
    this.#core = core;
  }

  get signal() {
    return controlledBy(this).signal;
  }

  error(error: unknown = undefined): void {
    controlledBy(this).error(error);
  }
}

export const writableCoreOf = insides.stream;

export const exposeWritable = (core: WritableCore): WritableStream => new WritableStream(INTERNAL, core);

export const writableStreamType: PlatformType<WritableStream> = {
  name: "WritableStream",
  canTransfer: (stream) => streamOf(stream).writer === undefined,
  transfer(stream) {
    const port = transfer.sendWritable(streamOf(stream));
    return { data: port, ports: [port] };
  },
  revive: (port) => exposeWritable(transfer.receiveWritable(port)),
};

defineInterface(WritableStream, (self) => ({ locked: self.locked, state: streamOf(self).state }));
defineInterface(WritableStreamDefaultWriter, (self) => {
  const { stream, closed, ready } = writerOf(self);
  return {
    stream: stream && exposeWritable(stream),
    close: closed.promise,
    ready: ready.promise,
    desiredSize: stream?.desiredSize,
  };
});
defineInterface(WritableStreamDefaultController, (self) => ({ stream: exposeWritable(controlledBy(self)) }));
