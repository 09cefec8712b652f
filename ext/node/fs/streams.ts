// The bodies of `fs.ReadStream` and `fs.WriteStream`.

import { codedError, invalidArgType, outOfRange } from "../../base/errors.ts";
import { validateBoolean, validateFunction, validateInteger } from "../../base/validate.ts";
import { Buffer } from "../buffer/buffer.ts";
import fs from "../fs.ts";
import { finished } from "../stream/finished.ts";
import { Readable } from "../stream/readable.ts";
import { Writable } from "../stream/writable.ts";
import { toFd, toOptions, toPath, type Options } from "./arguments.ts";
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
function setUp(stream: FileStream, path: unknown, options: Options, flags: string, needed: string): Options {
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
  validateFunction(stream[FS][needed], `options.fs.${needed}`);
  if (autoClose) validateFunction(stream[FS].close, "options.fs.close");
  if (start !== undefined) validateInteger(start, "start", 0);
  stream.start = stream.pos = start;
  const { encoding, emitClose, highWaterMark, objectMode, signal } = options;
  return { encoding, emitClose, highWaterMark, objectMode, signal, autoDestroy: autoClose };
}

/** Calls a function of the stream's file system. The file is not closed until it has finished. */
function perform(
  stream: FileStream,
  name: string,
  args: unknown[],
  done: (error: Error | null, count: number) => void,
): void {
  const waiting: (() => void)[] = (stream[BUSY] = []);
  stream[FS][name](stream.fd, ...args, (error: Error | null, count: number) => {
    stream[BUSY] = undefined;
    done(error, count);
    for (const next of waiting) next();
  });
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
      return (this._readableState ?? this._writableState).autoDestroy;
    },
    set autoClose(value: boolean) {
      (this._readableState ?? this._writableState).autoDestroy = value;
    },
    _construct(done: Done) {
      if (this.fd !== null) return done();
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

export const ReadStream = {
  Parent: Readable,
  initialize(stream: FileStream, path: unknown, given: unknown): void {
    const options = toOptions(given);
    const forParent = setUp(stream, path, options, "r", "read");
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
      const chunk = Buffer.allocUnsafeSlow(length);
      perform(this, "read", [chunk, 0, length, this.pos], (error, count) => {
        if (this.destroyed) return;
        if (error) return void (this.autoClose ? this.destroy(error) : this.emit("error", error));
        if (this.pos !== undefined) this.pos += count;
        this.bytesRead += count;
        // A short chunk is copied, so that it does not keep the whole allocation alive.
        this.push(count === 0 ? null : count === length ? chunk : Buffer.from(chunk.subarray(0, count)));
      });
    },
    close(done?: Done) {
      if (typeof done === "function") finished(this as never, done as never);
      this.destroy();
    },
  }),
};

function writeWhole(stream: FileStream, data: Uint8Array, done: Done): void {
  perform(stream, "write", [data, 0, data.length, stream.pos], (error, count) => {
    if (error) return done(error);
    if (stream.pos !== undefined) stream.pos += count;
    stream.bytesWritten += count;
    if (count === data.length) done();
    else if (stream.destroyed) done(codedError(Error, "ERR_STREAM_DESTROYED", DESTROYED));
    else writeWhole(stream, data.subarray(count), done);
  });
}

export const WriteStream = {
  Parent: Writable,
  initialize(stream: FileStream, path: unknown, given: unknown): void {
    const options = toOptions(given);
    const forParent = setUp(stream, path, options, "w", "write");
    validateBoolean((stream[FLUSH] = options.flush ?? false), "options.flush");
    stream.bytesWritten = 0;
    Reflect.apply(Writable, stream, [forParent]);
    if (options.encoding) stream.setDefaultEncoding(options.encoding);
  },
  members: membersWith({
    _write(chunk: Uint8Array, _encoding: string, done: Done) {
      writeWhole(this, chunk, done);
    },
    _writev(writes: { chunk: Uint8Array }[], done: Done) {
      writeWhole(this, Buffer.concat(writes.map(({ chunk }) => chunk)), done);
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
