// The bodies of `fs.ReadStream` and `fs.WriteStream`.

import { codedError, invalidArgType, invalidThis, outOfRange } from "../../base/errors.ts";
import { validateBoolean, validateFunction, validateInteger } from "../../base/validate.ts";
import { setTimeout } from "../../event_loop/timers.ts";
import { Buffer } from "../buffer/buffer.ts";
import fs, { originals } from "../fs.ts";
import { finished } from "../stream/finished.ts";
import { Readable } from "../stream/readable.ts";
import { Writable } from "../stream/writable.ts";
import { toFd, toOptions, toPath, type Options } from "./arguments.ts";
import { callAsync } from "./calls.ts";
import defer * as handles from "./file_handle.ts";

type Done = (error?: Error | null) => void;
type FileStream = Record<string | symbol, any>;

/** The callback-style functions that the stream uses: `node:fs`, or the program's own. */
const FS = Symbol("fs");
/** Set while a read or a write is under way, to what must wait for it. */
const BUSY = Symbol("busy");
const FLUSH = Symbol("flush");
const DESTROYED = "Cannot call write after a stream was destroyed";

/** Sets what both kinds of stream have, and returns the options for the parent class. */
function setUp(stream: FileStream, path: unknown, options: Options, flags: string, needed: string[]): Options {
  const { fd, start, autoClose = true } = options;
  stream[FS] = options.fs ?? fs;
  stream[BUSY] = undefined;
  if (fd === undefined || fd === null) {
    Object.assign(stream, { fd: null, path: toPath(path), flags: options.flags ?? flags, mode: options.mode ?? 0o666 });
    validateFunction(stream[FS].open, "options.fs.open");
  } else if (typeof fd === "number") {
    stream.fd = toFd(fd);
  } else if (fd instanceof handles.FileHandle) {
    if (options.fs) {
      throw codedError(Error, "ERR_METHOD_NOT_IMPLEMENTED", "The FileHandle with fs method is not implemented");
    }
    stream.fd = fd.fd;
    stream[FS] = handles.callbacksOf(fd, stream as never);
    fd.once("close", () => stream.close());
  } else {
    throw invalidArgType("options.fd", ["number", "FileHandle"], fd);
  }
  const present = needed.filter((name) => stream[FS][name] !== undefined);
  for (const name of present.length > 0 ? present : needed) validateFunction(stream[FS][name], `options.fs.${name}`);
  if (autoClose) validateFunction(stream[FS].close, "options.fs.close");
  if (start !== undefined) validateInteger(start, "start", 0);
  stream.start = stream.pos = start;
  const { encoding, emitClose, highWaterMark, objectMode, signal } = options;
  return { encoding, emitClose, highWaterMark, objectMode, signal, autoDestroy: autoClose };
}

/** Wraps the callback of a read or a write that is about to start. The file is not closed until that has run. */
function busyUntil<T>(stream: FileStream, done: (error: NodeJS.ErrnoException | null, result: T) => void) {
  const waiting: (() => void)[] = (stream[BUSY] = []);
  return (error: Error | null, result?: T) => {
    stream[BUSY] = undefined;
    done(error, result!);
    for (const next of waiting) next();
  };
}

/** graceful-fs and its kin give the stream an `open` method, which tells how it went by an event. */
function openByMethod(stream: FileStream, done: Done): void {
  stream.emit = (name: string, ...args: any[]) => {
    if (name === "open" || name === "error") {
      delete stream.emit;
      done(name === "error" ? args[0] : undefined);
    }
    return name === "error" || Object.getPrototypeOf(stream).emit.call(stream, name, ...args);
  };
  stream.open();
}

function stateOf(stream: FileStream): { autoDestroy: boolean } {
  if (!(FS in stream)) throw invalidThis("ReadStream or WriteStream");
  return stream._readableState ?? stream._writableState;
}

function closeFile(stream: FileStream, error: Error | null, done: Done): void {
  const { fd } = stream;
  if (fd === null) return done(error);
  const close = (failure?: Error | null) => {
    stream[FS].close(fd, (last?: Error) => done(last ?? failure ?? error));
    stream.fd = null;
  };
  if (stream[FLUSH]) stream[FS].fsync(fd, close);
  else close();
}

function membersWith(own: object & ThisType<FileStream>): object {
  const shared: ThisType<FileStream> = {
    get pending() {
      return this.fd === null;
    },
    get autoClose() {
      return stateOf(this).autoDestroy;
    },
    set autoClose(value: boolean) {
      stateOf(this).autoDestroy = value;
    },
    _construct(done: Done) {
      if (this.fd !== null) return done();
      if (typeof this.open === "function") return openByMethod(this, done);
      this[FS].open(this.path, this.flags, this.mode, (error: Error | null, fd: number) => {
        if (error) return done(error);
        this.fd = fd;
        done();
        this.emit("open", fd);
        this.emit("ready");
      });
    },
    _destroy(error: Error | null, done: Done) {
      if (this[BUSY]) this[BUSY].push(() => closeFile(this, error, done));
      else closeFile(this, error, done);
    },
  };
  return Object.assign(shared, own);
}

function readChunk(stream: FileStream, length: number, done: (error: Error | null, chunk?: Buffer) => void): void {
  const { fd, pos } = stream;
  // The call's own memory becomes the chunk, where `fs.read` would copy it.
  if (stream[FS].read === originals.read) {
    callAsync(["readChunk", fd, length, pos ?? -1], (error, bytes) => done(error, bytes && Buffer.from(bytes)));
    return;
  }
  const chunk = Buffer.allocUnsafeSlow(length);
  stream[FS].read(fd, chunk, 0, length, pos, (error: Error | null, count: number) => {
    // A short chunk is copied, so that it does not keep the whole allocation alive.
    done(error, error || count === length ? chunk : Buffer.from(chunk.subarray(0, count)));
  });
}

export const ReadStream = {
  Parent: Readable,
  initialize(stream: FileStream, path: unknown, given: unknown): void {
    const options = toOptions(given);
    const forParent = setUp(stream, path, options, "r", ["read"]);
    const { start = 0, end = Infinity } = options;
    if (end !== Infinity) validateInteger(end, "end", 0);
    if (start > end) throw outOfRange("start", `<= "end" (here: ${end})`, start);
    Object.assign(stream, { end, bytesRead: 0 });
    Reflect.apply(Readable, stream, [{ ...forParent, highWaterMark: options.highWaterMark ?? 64 * 1024 }]);
  },
  members: membersWith({
    _read(size: number) {
      const length = Math.min(size, this.end + 1 - (this.pos ?? this.bytesRead));
      if (length <= 0) return void this.push(null);
      const done = busyUntil<Buffer>(this, (error, chunk) => {
        if (this.destroyed) return;
        if (error) return void (this.autoClose ? this.destroy(error) : this.emit("error", error));
        if (this.pos !== undefined) this.pos += chunk.length;
        this.bytesRead += chunk.length;
        this.push(chunk.length === 0 ? null : chunk);
      });
      readChunk(this, length, done);
    },
    close(done?: Done) {
      if (typeof done === "function") finished(this as never, done as never);
      this.destroy();
    },
  }),
};

function writeWhole(stream: FileStream, chunks: Uint8Array[], done: Done): void {
  const { fd, pos, [FS]: system } = stream;
  const whole = () => (chunks.length === 1 ? chunks[0] : Buffer.concat(chunks));
  const written = busyUntil<number>(stream, (error, count) => {
    if (error && error.code !== "EAGAIN") return done(error);
    if (error) count = 0;
    if (stream.pos !== undefined) stream.pos += count;
    stream.bytesWritten += count;
    if (count === chunks.reduce((total, chunk) => total + chunk.length, 0)) return done();
    const goOn = () => {
      if (stream.destroyed) done(codedError(Error, "ERR_STREAM_DESTROYED", DESTROYED));
      else writeWhole(stream, [whole().subarray(count)], done);
    };
    // A full pipe that is non-blocking takes nothing until its reader has caught up.
    if (count === 0) setTimeout(goOn, 1);
    else goOn();
  });
  if (system.writev && (chunks.length > 1 || !system.write)) return system.writev(fd, chunks, pos, written);
  const data = whole();
  system.write(fd, data, 0, data.length, pos, written);
}

export const WriteStream = {
  Parent: Writable,
  initialize(stream: FileStream, path: unknown, given: unknown): void {
    const options = toOptions(given);
    const forParent = setUp(stream, path, options, "w", ["write", "writev"]);
    validateBoolean((stream[FLUSH] = options.flush ?? false), "options.flush");
    stream.bytesWritten = 0;
    Reflect.apply(Writable, stream, [forParent]);
    if (options.encoding) stream.setDefaultEncoding(options.encoding);
  },
  members: membersWith({
    _write(chunk: Uint8Array, _encoding: string, done: Done) {
      writeWhole(this, [chunk], done);
    },
    _writev(writes: { chunk: Uint8Array }[], done: Done) {
      writeWhole(
        this,
        writes.map(({ chunk }) => chunk),
        done,
      );
    },
    close(done?: Done) {
      if (done) finished(this as never, () => done());
      if (!this.autoClose) this.once("finish", () => this.destroy());
      if (!this.writableEnded) this.end();
    },
    destroySoon() {
      this.end();
    },
  }),
};
