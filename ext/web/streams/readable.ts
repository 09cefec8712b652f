// ReadableStream and its readers.

import { isObject } from "../../base/validate.ts";
import { invalidArgValue, invalidThis, outOfRange } from "../../base/errors.ts";
import { markPlatformObject, type PlatformType } from "../../base/platform_object.ts";
import { ByteCore } from "./byte_core.ts";
import { coreFromSource } from "./controllers.ts";
import { byteCount, defineInterface, dictionary, instance, INTERNAL, invalidState, own } from "./idl.ts";
import { deferred, noop, rejected, rejecting, upon } from "./promises.ts";
import { type ReadableCore, Reader, type ReadRequest } from "./readable_core.ts";
import { validateNonEmptyView, viewClassOf } from "./views.ts";
import defer * as iteration from "./iteration.ts";
import defer * as piping from "./pipe.ts";
import defer * as teeing from "./tee.ts";
import defer * as transfer from "./transfer.ts";
import defer * as writable from "./writable.ts";

export interface ReadResult {
  value: any;
  done: boolean;
}

/** A read whose outcome goes to the program. */
class PromisedRead implements ReadRequest {
  readonly result = deferred<ReadResult>();

  chunk(value: unknown): void {
    this.result.resolve({ value, done: false });
  }

  close(value?: unknown): void {
    this.result.resolve({ value, done: true });
  }

  error(error: unknown): void {
    this.result.reject(error);
  }
}

/** The private state of each class, or `undefined` for any other value. */
const insides = {} as {
  stream(value: unknown): ReadableCore | undefined;
  reader(value: unknown): Reader | undefined;
  byobReader(value: unknown): Reader | undefined;
};

const streamOf = (self: unknown) => own(insides.stream(self), "ReadableStream");
const readerOf = (self: unknown) => own(insides.reader(self), "ReadableStreamDefaultReader");
const byobReaderOf = (self: unknown) => own(insides.byobReader(self), "ReadableStreamBYOBReader");
const readableArgument = (value: unknown, name: string) =>
  instance(insides.stream(value), name, "ReadableStream", value);
const writableArgument = (value: unknown, name: string) =>
  instance(writable.writableCoreOf(value), name, "WritableStream", value);

const unattached = (): Error => invalidState("The reader is not attached to a stream");

function lockedBy({ stream }: Reader): ReadableCore {
  if (stream === undefined) throw unattached();
  return stream;
}

export class ReadableStream {
  #core: ReadableCore;
  declare [Symbol.asyncIterator]: () => AsyncIterableIterator<any>;

  static {
    insides.stream = (value) => (isObject(value) && #core in value ? value.#core : undefined);
  }

  static from(iterable: unknown): ReadableStream {
    return exposeReadable(iteration.coreFromIterable(iterable));
  }

  constructor(source: unknown = undefined, strategy: unknown = undefined) {
    this.#core = source === INTERNAL ? (strategy as ReadableCore) : coreFromSource(source, strategy);
    markPlatformObject(this, readableStreamType);
  }

  get locked(): boolean {
    return streamOf(this).reader !== undefined;
  }

  cancel(reason: unknown = undefined): Promise<void> {
    return rejecting(() => {
      const stream = streamOf(this);
      if (stream.reader !== undefined) throw invalidState("ReadableStream is locked");
      return stream.cancel(reason);
    });
  }

  getReader(options: { mode: "byob" }): ReadableStreamBYOBReader;
  getReader(): ReadableStreamDefaultReader;
  getReader(options: unknown = undefined): object {
    streamOf(this);
    const { mode } = dictionary(options, "options");
    if (mode === undefined) return new ReadableStreamDefaultReader(this);
    if (`${mode}` !== "byob") throw invalidArgValue("options.mode", mode);
    return new ReadableStreamBYOBReader(this);
  }

  pipeThrough(transform: unknown, options: unknown = undefined): ReadableStream {
    const source = streamOf(this);
    const pair = dictionary(transform, "transform");
    const { readable } = pair;
    readableArgument(readable, "transform.readable");
    const destination = writableArgument(pair.writable, "transform.writable");
    upon(piping.pipe(source, destination, piping.readPipeOptions(options)), undefined, noop);
    return readable;
  }

  pipeTo(destination: unknown, options: unknown = undefined): Promise<void> {
    return rejecting(() =>
      piping.pipe(streamOf(this), writableArgument(destination, "destination"), piping.readPipeOptions(options)),
    );
  }

  tee(): ReadableStream[] {
    return teeing.tee(streamOf(this)).map(exposeReadable);
  }

  values(options: unknown = undefined): AsyncIterableIterator<any> {
    return iteration.iterate(streamOf(this), Boolean(dictionary(options, "options").preventCancel));
  }
}

export class ReadableStreamDefaultReader {
  #reader: Reader;

  static {
    insides.reader = (value) => (isObject(value) && #reader in value ? value.#reader : undefined);
  }

  constructor(stream: ReadableStream) {
    this.#reader = new Reader(readableArgument(stream, "stream"));
  }

  read(): Promise<ReadResult> {
    const reader = insides.reader(this);
    if (reader === undefined) return rejected(invalidThis("ReadableStreamDefaultReader"));
    if (reader.stream === undefined) return rejected(unattached());
    const request = new PromisedRead();
    reader.stream.read(request);
    return request.result.promise;
  }

  releaseLock(): void {
    readerOf(this).release();
  }

  get closed(): Promise<void> {
    return rejecting(() => readerOf(this).closed.promise);
  }

  cancel(reason: unknown = undefined): Promise<void> {
    return rejecting(() => lockedBy(readerOf(this)).cancel(reason));
  }
}

export class ReadableStreamBYOBReader {
  #reader: Reader;

  static {
    insides.byobReader = (value) => (isObject(value) && #reader in value ? value.#reader : undefined);
  }

  constructor(stream: ReadableStream) {
    const core = readableArgument(stream, "stream");
    if (!(core instanceof ByteCore)) throw invalidArgValue("stream", stream, "must be a byte stream");
    this.#reader = new Reader(core, true);
  }

  read(view: ArrayBufferView, options: unknown = undefined): Promise<ReadResult> {
    return rejecting(() => {
      const reader = byobReaderOf(this);
      const minimum = byteCount(dictionary(options, "options").min ?? 1, "options.min");
      validateNonEmptyView(view, "view");
      if (minimum === 0) throw invalidArgValue("options.min", minimum, "must be greater than 0");
      if (minimum * (viewClassOf(view).BYTES_PER_ELEMENT ?? 1) > view.byteLength) {
        throw outOfRange("options.min", "<= view.length", minimum);
      }
      const request = new PromisedRead();
      (lockedBy(reader) as ByteCore).readInto(view, minimum, request);
      return request.result.promise;
    });
  }

  releaseLock(): void {
    byobReaderOf(this).release();
  }

  get closed(): Promise<void> {
    return rejecting(() => byobReaderOf(this).closed.promise);
  }

  cancel(reason: unknown = undefined): Promise<void> {
    return rejecting(() => lockedBy(byobReaderOf(this)).cancel(reason));
  }
}

export const readableCoreOf = insides.stream;

export const exposeReadable = (core: ReadableCore): ReadableStream => new ReadableStream(INTERNAL, core);

export const readableStreamType: PlatformType<ReadableStream> = {
  name: "ReadableStream",
  canTransfer: (stream) => streamOf(stream).reader === undefined,
  transfer(stream) {
    const port = transfer.sendReadable(streamOf(stream));
    return { data: port, ports: [port] };
  },
  revive: (port) => exposeReadable(transfer.receiveReadable(port)),
};

function readerFields({ stream, closed }: Reader, requests: string): object {
  return { stream: stream && exposeReadable(stream), [requests]: stream?.requests.size ?? 0, close: closed.promise };
}

defineInterface(ReadableStream, (self) => {
  const stream = streamOf(self);
  return { locked: self.locked, state: stream.state, supportsBYOB: stream instanceof ByteCore };
});
defineInterface(ReadableStreamDefaultReader, (self) => readerFields(readerOf(self), "readRequests"));
defineInterface(ReadableStreamBYOBReader, (self) => readerFields(byobReaderOf(self), "readIntoRequests"));
Object.defineProperty(ReadableStream, "from", { enumerable: true });
Object.defineProperty(ReadableStream.prototype, Symbol.asyncIterator, {
  value: ReadableStream.prototype.values,
  writable: true,
  configurable: true,
});
