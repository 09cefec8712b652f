// Opening, reading and writing files.

import { abortedBy, invalidArgType, invalidArgValue, outOfRange } from "../../base/errors.ts";
import { validateBoolean, validateInteger, validateObject, validateString } from "../../base/validate.ts";
import { thisThread } from "../../event_loop/thread.ts";
import defer * as blob from "../../web/blob.ts";
import defer * as random from "../../web/crypto/random.ts";
import defer * as buffer from "../buffer/buffer.ts";
import process from "../process.ts";
import {
  concat,
  decode,
  isUtf8,
  MAX_INT32,
  toFd,
  toFile,
  toFlags,
  toMode,
  toOptions,
  toPath,
  type Options,
} from "./arguments.ts";
import { callSync, fail, runSync, type Data, type Path, type Steps } from "./calls.ts";

export const VIEWS = ["Buffer", "TypedArray", "DataView"];
const DEFAULT_READ_SIZE = 16384;

const isTracking = (): boolean => (!thisThread.isMain || thisThread.isEmbedded) && thisThread.tracksDescriptors;

export function* open(path: unknown, flags?: unknown, mode?: unknown): Steps<number> {
  return yield ["open", toPath(path), toFlags(flags), toMode(mode ?? 0o666), isTracking()];
}

/** Has `create` make a file whose name is `prefix` and six random characters. */
export function* createUnique<T>(
  prefix: unknown,
  given: unknown,
  create: (path: Path, flags: string, mode: number) => Steps<T>,
): Steps<[path: string | Buffer, file: T]> {
  const [start, { encoding }] = [toPath(prefix, "prefix"), toOptions(given)];
  for (;;) {
    const suffix = buffer.Buffer.from(random.borrowRandom(6)).toString("base64url");
    const path = buffer.Buffer.from(concat(start, suffix.slice(0, 6)));
    try {
      return [encoding === "buffer" ? path : path.toString(encoding ?? "utf8"), yield* create(path, "wx+", 0o600)];
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    }
  }
}

export function* mkstemp(prefix: unknown, options?: unknown): Steps<{ path: string | Buffer; fd: number }> {
  const [path, fd] = yield* createUnique(prefix, options, open);
  return { path, fd };
}

export function* openAsBlob(path: unknown, options: unknown = {}): Steps<unknown> {
  validateObject(options, "options");
  const { type = "" } = options as { type?: string };
  validateString(type, "options.type");
  return new blob.Blob([yield ["readFile", toPath(path), 0, false]], { type });
}

export function* close(fd: unknown): Steps {
  const wasTracked = yield ["close", toFd(fd)];
  if (isTracking() && !wasTracked) process.emitWarning(`File descriptor ${fd} closed but not opened in unmanaged mode`);
}

function toPosition(position: unknown, length: number): number | bigint {
  if (position === undefined || position === null) return -1;
  if (typeof position === "number") {
    validateInteger(position, "position", -1);
    return position;
  }
  if (typeof position !== "bigint") throw invalidArgType("position", ["integer", "bigint"], position);
  const max = 2n ** 63n - 1n - BigInt(length);
  if (position < -1n || position > max) throw outOfRange("position", `>= -1 && <= ${max}`, position);
  return position;
}

/** Where a write goes. As in Node, what is not a position means the file's own. */
const toWritePosition = (position: any): number | bigint =>
  (Number.isSafeInteger(position) || typeof position === "bigint") && position >= 0 ? position : -1;

function slice(view: ArrayBufferView, offset: number, length: number): Uint8Array {
  if (length < 0) throw outOfRange("length", ">= 0", length);
  if (offset + length > view.byteLength) throw outOfRange("length", `<= ${view.byteLength - offset}`, length);
  validateInteger(length, "length", 0, MAX_INT32);
  return new Uint8Array(view.buffer, view.byteOffset + offset, length);
}

function* readInto(fd: number, target: Uint8Array, position: number | bigint): Steps<number> {
  const result: number | ArrayBuffer = yield ["read", fd, target, position];
  if (typeof result === "number") return result;
  // If the buffer was transferred or shrunk meanwhile, this throws.
  target.set(new Uint8Array(result));
  return result.byteLength;
}

export function* read(fd: unknown, ...args: any[]): Steps<{ bytesRead: number; buffer: ArrayBufferView }> {
  const descriptor = toFd(fd);
  let [view, offset, length, position] = args;
  if (args.length <= 1 && !ArrayBuffer.isView(view)) {
    if (view !== undefined && view !== null) validateObject(view, "options");
    offset = view;
    view = offset?.buffer === undefined ? buffer.Buffer.alloc(DEFAULT_READ_SIZE) : offset.buffer;
  }
  if (!ArrayBuffer.isView(view)) throw invalidArgType("buffer", VIEWS, view);
  if (args.length <= 2 && offset !== undefined && offset !== null) validateObject(offset, "options");
  if (typeof offset === "object" && offset !== null) ({ offset, length, position } = offset);
  validateInteger((offset ??= 0), "offset", 0);
  length = (length ?? view.byteLength - offset) | 0;
  position = toPosition(position, length);
  if (length === 0) return { bytesRead: 0, buffer: view };
  if (view.byteLength === 0) throw invalidArgValue("buffer", view, "is empty and cannot be written");
  return { bytesRead: yield* readInto(descriptor, slice(view, offset, length), position), buffer: view };
}

export function encode(data: unknown, encoding: any, name: string): Data {
  if (ArrayBuffer.isView(data)) return data;
  if (typeof data !== "string") throw invalidArgType(name, ["string", ...VIEWS], data);
  return !encoding || isUtf8(encoding) ? data : buffer.Buffer.from(data, encoding);
}

export function* write(fd: unknown, data: any, ...args: any[]): Steps<{ bytesWritten: number; buffer: Data }> {
  const descriptor = toFd(fd);
  let [offset, length, position] = args;
  let bytes;
  if (ArrayBuffer.isView(data)) {
    if (typeof offset === "object" && offset !== null) ({ offset, length, position } = offset);
    validateInteger((offset ??= 0), "offset", 0);
    if (offset > data.byteLength) throw outOfRange("offset", `<= ${data.byteLength}`, offset);
    bytes = slice(data, offset, typeof length === "number" ? length : data.byteLength - offset);
  } else {
    position = args[0];
    bytes = encode(data, args[1], "buffer");
    if (args[1] === "hex" && data.length % 2 !== 0) {
      throw invalidArgValue("encoding", "hex", `is invalid for data of length ${data.length}`);
    }
  }
  return { bytesWritten: yield ["write", descriptor, bytes, toWritePosition(position)], buffer: data };
}

function asBytes(views: unknown): Uint8Array[] {
  if (!Array.isArray(views) || !views.every(ArrayBuffer.isView)) {
    throw invalidArgType("buffers", "ArrayBufferView[]", views);
  }
  return views.map((view) => slice(view, 0, view.byteLength));
}

// These two make one call for all the buffers, so that they are as atomic as the system's.

export function* readv(
  fd: unknown,
  buffers: unknown,
  position?: unknown,
): Steps<{ bytesRead: number; buffers: unknown }> {
  const [descriptor, targets] = [toFd(fd), asBytes(buffers)];
  const whole = new Uint8Array(targets.reduce((total, target) => total + target.length, 0));
  const bytesRead = yield* readInto(descriptor, whole, toWritePosition(position));
  let rest = whole.subarray(0, bytesRead);
  for (const target of targets) {
    target.set(rest.subarray(0, target.length));
    rest = rest.subarray(target.length);
  }
  return { bytesRead, buffers };
}

export function* writev(
  fd: unknown,
  buffers: unknown,
  position?: unknown,
): Steps<{ bytesWritten: number; buffers: unknown }> {
  const call = [toFd(fd), buffer.Buffer.concat(asBytes(buffers)), toWritePosition(position)] as const;
  return { bytesWritten: call[1].length === 0 ? 0 : yield ["write", ...call], buffers };
}

/** What a synchronous read puts a small file in, on its way to Buffer's pool. */
const scratch = new Uint8Array(4096);

const toContents = (result: number | string | ArrayBuffer, encoding: Options["encoding"]) =>
  decode(typeof result === "number" ? scratch.subarray(0, result) : result, encoding);

export function* readFile(file: unknown, given?: unknown): Steps<string | Buffer> {
  const { encoding, flag, signal } = toOptions(given);
  const [source, flags] = [toFile(file), toFlags(flag)];
  if (signal?.aborted) yield* fail(abortedBy(signal));
  const contents = yield ["readFile", source, flags, isUtf8(encoding), scratch];
  if (signal?.aborted) throw abortedBy(signal);
  return toContents(contents, encoding);
}

/** The usual call is spared the generator, which is a good part of a small file's cost. */
export function readFileSync(file: unknown, given?: unknown): string | Buffer {
  if (given !== undefined && !isUtf8(given)) return runSync(readFile(file, given));
  return toContents(callSync(["readFile", toFile(file), 0, given !== undefined, scratch]), undefined);
}

function wholeFileWriter(defaultFlag: string) {
  return function* (file: unknown, data: unknown, given?: unknown): Steps {
    const { encoding, flag, flush, mode, signal } = toOptions(given);
    validateBoolean(flush ?? false, "options.flush");
    const [bytes, target] = [encode(data, encoding, "data"), toFile(file)];
    const flags = toFlags(flag || defaultFlag);
    const permissions = toMode(mode ?? 0o666);
    if (signal?.aborted) yield* fail(abortedBy(signal));
    const opened = flush && typeof target !== "number" ? yield* open(target, flags, permissions) : undefined;
    try {
      yield ["writeFile", opened ?? target, flags, permissions, bytes];
      if (flush) yield ["fsync", opened ?? (target as number)];
    } finally {
      if (opened !== undefined) yield ["close", opened];
    }
    if (signal?.aborted) throw abortedBy(signal);
  };
}

export const writeFile = wholeFileWriter("w");
export const appendFile = wholeFileWriter("a");

function toLength(length: unknown = 0): number {
  validateInteger(length, "len");
  return Math.max(0, length);
}

export function* ftruncate(fd: unknown, length?: unknown): Steps {
  yield ["ftruncate", toFd(fd), toLength(length)];
}

export function* truncate(path: unknown, length?: unknown): Steps {
  const size = toLength(length);
  const fd = yield* open(path, "r+");
  try {
    yield ["ftruncate", fd, size];
  } finally {
    yield ["close", fd];
  }
}

export function* fsync(fd: unknown): Steps {
  yield ["fsync", toFd(fd)];
}

export function* fdatasync(fd: unknown): Steps {
  yield ["fdatasync", toFd(fd)];
}
