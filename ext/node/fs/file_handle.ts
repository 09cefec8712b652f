// `FileHandle`. Its descriptor is kept in a cell that closes it when dropped: see `descriptors.rs`.

import { abortedBy, codedError, invalidArgType } from "../../base/errors.ts";
import { markPlatformObject, type PlatformType } from "../../base/platform_object.ts";
import { nextTick } from "../../event_loop/ticks.ts";
import defer * as webStreams from "../../web/streams.ts";
import { EventEmitter } from "../events/emitter.ts";
import defer * as readline from "../readline.ts";
import { toFlags, toMode, toOptions, toPath } from "./arguments.ts";
import { runPromise, type Operation, type Steps } from "./calls.ts";
import * as contents from "./contents.ts";
import { fchmod, fchown, fstat, futimes } from "./metadata.ts";
import { ReadStream, WriteStream } from "./stream_classes.ts";

const CLOSED = -1;
const WEB_CHUNK = 16384;

/** The streams that are using each handle, and so keep it from being transferred. */
const streamsOf = new WeakMap<object, Set<object>>();

export class FileHandle extends EventEmitter {
  /** Absent once the handle has begun to close, or has been transferred. */
  #cell: Int32Array | undefined;
  #pending = new Set<Promise<unknown>>();
  #hasWebStream = false;
  #closed: Promise<void> | undefined;

  static readonly type: PlatformType<FileHandle, ArrayBufferLike> = {
    name: "FileHandle",
    canTransfer: (handle) =>
      handle.#cell !== undefined && handle.#pending.size === 0 && !handle.#hasWebStream && !streamsOf.get(handle)?.size,
    transfer(handle) {
      const data = handle.#cell!.buffer;
      handle.#cell = undefined;
      return { data, ports: [] };
    },
    revive: (memory) => new FileHandle(memory),
  };

  constructor(memory: ArrayBufferLike) {
    super();
    this.#cell = new Int32Array(memory);
    markPlatformObject(this, FileHandle.type);
  }

  get fd(): number {
    return this.#cell?.[0] ?? CLOSED;
  }

  async #use<T>(syscall: string, action: (fd: number) => Promise<T>): Promise<T> {
    if (this.#cell === undefined) throw Object.assign(new Error("file closed"), { code: "EBADF", syscall });
    const result = action(this.#cell[0]);
    this.#pending.add(result);
    try {
      return await result;
    } finally {
      this.#pending.delete(result);
    }
  }

  #run<T>(syscall: string, operation: Operation<T>, args: unknown[]): Promise<T> {
    return this.#use(syscall, (fd) => runPromise(operation(fd, ...args)));
  }

  chmod(...args: unknown[]) {
    return this.#run("fchmod", fchmod, args);
  }

  chown(...args: unknown[]) {
    return this.#run("fchown", fchown, args);
  }

  datasync() {
    return this.#run("fdatasync", contents.fdatasync, []);
  }

  sync() {
    return this.#run("fsync", contents.fsync, []);
  }

  read(...args: unknown[]) {
    // Only this style, given no buffer, ignores what follows.
    return this.#run("read", contents.read, args[0] === undefined || args[0] === null ? [] : args);
  }

  readv(...args: unknown[]) {
    return this.#run("readv", contents.readv, args);
  }

  readFile(...args: unknown[]) {
    return this.#run("readFile", contents.readFile, args);
  }

  stat(...args: unknown[]) {
    return this.#run("fstat", fstat, args);
  }

  truncate(...args: unknown[]) {
    return this.#run("ftruncate", contents.ftruncate, args);
  }

  utimes(...args: unknown[]) {
    return this.#run("futimes", futimes, args);
  }

  write(...args: unknown[]) {
    return this.#run("write", contents.write, args);
  }

  writev(...args: unknown[]) {
    return this.#run("writev", contents.writev, args);
  }

  writeFile(data: unknown, options?: unknown): Promise<void> {
    return this.#use("writeFile", async (fd) => {
      for await (const chunk of chunksOf(data)) await runPromise(contents.writeFile(fd, chunk, options));
      const { signal } = toOptions(options);
      if (signal?.aborted) throw abortedBy(signal);
    });
  }

  appendFile(data: unknown, options?: unknown): Promise<void> {
    return this.writeFile(data, options);
  }

  createReadStream(options?: object) {
    return new ReadStream(undefined, { ...options, fd: this });
  }

  createWriteStream(options?: object) {
    return new WriteStream(undefined, { ...options, fd: this });
  }

  readableWebStream({ autoClose = false } = {}) {
    if (this.#cell === undefined || this.#hasWebStream) {
      const state = this.#cell === undefined ? "closed" : "locked";
      throw codedError(Error, "ERR_INVALID_STATE", `Invalid state: The FileHandle is ${state}`);
    }
    this.#hasWebStream = true;
    let isOver = false;
    let reading: Promise<{ bytesRead: number }> | undefined;
    const end = (controller: any) => {
      if (isOver) return;
      isOver = true;
      controller.close();
      controller.byobRequest?.respond(0);
    };
    const release = () => (autoClose ? this.close() : undefined);
    return new webStreams.ReadableStream({
      type: "bytes",
      autoAllocateChunkSize: WEB_CHUNK,
      start: (controller: any) => this.once("close", () => Promise.allSettled([reading]).then(() => end(controller))),
      pull: async (controller: any) => {
        const { bytesRead } = this.#cell ? await (reading = this.read(controller.byobRequest.view)) : { bytesRead: 0 };
        if (bytesRead > 0) return isOver || controller.byobRequest.respond(bytesRead);
        end(controller);
        return release();
      },
      cancel: () => {
        isOver = true;
        return release();
      },
    });
  }

  readLines(options?: object) {
    return readline.default.createInterface({ input: this.createReadStream(options), crlfDelay: Infinity });
  }

  /** Waits for the operations under way. A property, so that it can be passed as a callback. */
  close = (): Promise<void> => {
    const cell = this.#cell;
    if (cell === undefined) return this.#closed ?? Promise.resolve();
    this.#cell = undefined;
    this.#closed = Promise.allSettled(this.#pending).then(() => runPromise(release(cell)));
    this.emit("close");
    return this.#closed;
  };

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}

export const fileHandleType = FileHandle.type;

function* release(cell: Int32Array): Steps {
  yield ["closeHandle", cell];
}

export function* open(path: unknown, flags?: unknown, mode?: unknown): Steps<FileHandle> {
  return new FileHandle(yield ["openHandle", toPath(path), toFlags(flags), toMode(mode ?? 0o666)]);
}

export function* mkstemp(prefix: unknown, options?: unknown): Steps<{ path: string | Buffer; handle: FileHandle }> {
  const [path, handle] = yield* contents.createUnique(prefix, options, open);
  return { path, handle };
}

function chunksOf(data: any): Iterable<unknown> | AsyncIterable<unknown> {
  if (typeof data === "string" || ArrayBuffer.isView(data)) return [data];
  if (data?.[Symbol.asyncIterator] || data?.[Symbol.iterator]) return data;
  throw invalidArgType("data", ["string", ...contents.VIEWS], data);
}

/** `writeFile` or `appendFile` of an iterable or a stream. */
export async function writeChunks(path: unknown, data: unknown, given: unknown, defaultFlag: string): Promise<void> {
  const [chunks, { encoding, flag, flush, mode, signal }] = [chunksOf(data), toOptions(given)];
  if (signal?.aborted) throw abortedBy(signal);
  const handle = await runPromise(open(path, flag || defaultFlag, mode));
  try {
    await handle.writeFile(chunks, { encoding, signal });
    if (flush) await handle.sync();
  } finally {
    await handle.close();
  }
}

/** What a file stream needs of `node:fs`, done through `handle`. */
export function callbacksOf(handle: FileHandle, stream: NodeJS.EventEmitter): object {
  const users = streamsOf.get(handle) ?? new Set();
  streamsOf.set(handle, users.add(stream));
  stream.once("close", () => users.delete(stream));
  const adapt =
    (action: (...args: unknown[]) => Promise<unknown>) =>
    (_fd: number, ...args: any[]) => {
      const done = args.pop();
      action(...args).then(
        (count) => nextTick(done, null, count),
        (error) => nextTick(done, error),
      );
    };
  return {
    read: adapt(async (...args) => (await handle.read(...args)).bytesRead),
    write: adapt(async (...args) => (await handle.write(...args)).bytesWritten),
    fsync: adapt(() => handle.sync()),
    close: adapt(handle.close),
  };
}
