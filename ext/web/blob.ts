// `Blob`, `File` and `blob:` URLs, which only the thread that made them can resolve.

import { invalidArgType, invalidArgValue, invalidThis, missingArgs } from "../base/errors.ts";
import { markPlatformObject, type PlatformType } from "../base/platform_object.ts";
import defer * as random from "./crypto/random.ts";
import { bytesOf, concatBytes } from "./encoding/bytes.ts";
import { utf8 } from "./encoding/codecs.ts";
import defer * as encoding from "./encoding.ts";
import defer * as chunkStreams from "./streams/from_chunks.ts";
import defer * as readable from "./streams/readable.ts";
import defer * as text from "./streams/text.ts";
import defer * as urls from "./url.ts";
import { defineInterface, toDictionary, toSequence } from "./webidl.ts";

/** The chunks are never empty and never change, so Blobs share them. */
interface Contents {
  chunks: Uint8Array[];
  size: number;
  type: string;
}

interface Options {
  type?: string;
  endings?: string;
  lastModified?: number;
}

const SHARED_CHUNK = 65536;

function toType(value: unknown = ""): string {
  const type = `${value}`;
  return /[^ -~]/.test(type) ? "" : type.toLowerCase();
}

/** WebIDL's `[Clamp] long long`, which rounds halves to even, counted from the end if it is negative. */
function toPosition(value: number, size: number): number {
  const number = +value || 0;
  const index = Math.abs(number % 1) === 0.5 ? 2 * Math.round(number / 2) : Math.round(number);
  return index < 0 ? Math.max(size + index, 0) : Math.min(index, size);
}

const flatten = ({ chunks }: Contents) => concatBytes(chunks);

/** Room for a chunk. A large one is in shared memory, which no program sees, so that other threads need no copy. */
function allocate(length: number): Uint8Array {
  return length < SHARED_CHUNK ? new Uint8Array(length) : new Uint8Array(new SharedArrayBuffer(length));
}

function toChunk(part: string | Uint8Array): Uint8Array {
  const chunk = allocate(typeof part === "string" ? utf8.byteLength(part) : part.length);
  if (typeof part === "string") utf8.write(part, chunk, 0, chunk.length);
  else if (part.length > 0) chunk.set(part);
  return chunk;
}

let isBlob!: (value: unknown) => value is Blob;
let contentsOf: (blob: unknown) => Contents;

function setChunks<T extends Blob>(blob: T, chunks: Uint8Array[]): T {
  const contents = contentsOf(blob);
  contents.chunks = chunks.filter((chunk) => chunk.length > 0);
  contents.size = chunks.reduce((size, chunk) => size + chunk.length, 0);
  return blob;
}

export class Blob {
  readonly #contents: Contents = { chunks: [], size: 0, type: "" };

  static {
    isBlob = (value): value is Blob => typeof value === "object" && value !== null && #contents in value;
    contentsOf = (blob) => {
      if (!isBlob(blob)) throw invalidThis("Blob");
      return blob.#contents;
    };
  }

  constructor(sources: Iterable<unknown> = [], options: Options | null = null) {
    const parts = toSequence(sources, "sources", (part) => (isBlob(part) ? part : (bytesOf(part) ?? `${part}`)));
    const dictionary = toDictionary(options, "options");
    const { endings: given = "transparent" } = dictionary;
    const endings = `${given}`;
    if (endings !== "transparent" && endings !== "native") throw invalidArgValue("options.endings", endings);
    this.#contents.type = toType(dictionary.type);
    const chunks = parts.flatMap((part) => {
      if (typeof part === "string") return toChunk(endings === "native" ? part.replace(/\r\n?/g, "\n") : part);
      return isBlob(part) ? part.#contents.chunks : toChunk(part);
    });
    setChunks(this, chunks);
    markPlatformObject(this, blobType);
  }

  get size(): number {
    return contentsOf(this).size;
  }

  get type(): string {
    return contentsOf(this).type;
  }

  slice(start = 0, end = Infinity, type = ""): Blob {
    const { chunks, size } = contentsOf(this);
    let from = toPosition(start, size);
    let to = toPosition(end, size);
    const kept = [];
    for (const chunk of chunks) {
      if (to <= 0) break;
      if (from < chunk.length) kept.push(chunk.subarray(Math.max(from, 0), to));
      from -= chunk.length;
      to -= chunk.length;
    }
    return setChunks(new Blob([], { type }), kept);
  }

  async arrayBuffer(): Promise<ArrayBuffer> {
    return flatten(contentsOf(this)).buffer;
  }

  async text(): Promise<string> {
    return new encoding.TextDecoder().decode(flatten(contentsOf(this)));
  }

  async bytes(): Promise<Uint8Array> {
    return flatten(contentsOf(this));
  }

  stream() {
    return readable.exposeReadable(chunkStreams.fromChunks(contentsOf(this).chunks));
  }

  textStream() {
    return this.stream().pipeThrough(new text.TextDecoderStream());
  }
}

export class File extends Blob {
  readonly #name: string;
  readonly #lastModified: number;

  constructor(sources: Iterable<unknown>, name: string, options: Options | null = null) {
    if (arguments.length < 2) throw missingArgs("fileBits", "fileName");
    super(sources, options);
    this.#name = `${name}`.toWellFormed();
    const { lastModified = Date.now() } = options ?? {};
    this.#lastModified = +lastModified || 0;
    markPlatformObject(this, fileType);
  }

  get name(): string {
    return this.#name;
  }

  get lastModified(): number {
    return this.#lastModified;
  }
}

defineInterface(Blob, ["size", "type"]);
defineInterface(File, ["size", "type", "name", "lastModified"]);

export { isBlob };

/** The Blob's own memory, which must not be changed, nor shown to the program. */
export const chunksOf = (blob: Blob): readonly Uint8Array[] => contentsOf(blob).chunks;

/** Small chunks are copied, as a slice's may view much more than their own bytes. */
function cloneBlob(blob: Blob): { chunks: Uint8Array[]; type: string } {
  const { chunks, type } = contentsOf(blob);
  return { chunks: chunks.map((chunk) => (chunk.length < SHARED_CHUNK ? chunk.slice() : chunk)), type };
}

export const blobType: PlatformType<Blob> = {
  name: "Blob",
  clone: cloneBlob,
  revive: (data) => setChunks(new Blob([], data), data.chunks),
};

export const fileType: PlatformType<File> = {
  name: "File",
  clone: (file) => ({ ...cloneBlob(file), name: file.name, lastModified: file.lastModified }),
  revive: (data) => setChunks(new File([], data.name, data), data.chunks),
};

const registered = new Map<string, Blob>();

function keyOf(url: string): string {
  const parsed = urls.URL.parse(url);
  return parsed?.protocol === "blob:" ? `blob:${parsed.pathname}` : "";
}

export function createObjectURL(blob: unknown): string {
  if (!isBlob(blob)) throw invalidArgType("obj", "Blob", blob);
  const url = `blob:nodedata:${random.randomUUID()}`;
  registered.set(url, blob);
  return url;
}

export function revokeObjectURL(url: string): void {
  registered.delete(keyOf(url));
}

export function resolveObjectURL(url: unknown): Blob | undefined {
  const blob = registered.get(keyOf(`${url}`));
  return blob && new Blob([blob], { type: contentsOf(blob).type });
}

/** What `url` stands for now, as a `data:` URL of JavaScript, which any thread can load. */
export function toScriptUrl(url: string): string | undefined {
  const blob = registered.get(keyOf(url));
  return blob && `data:text/javascript;base64,${flatten(contentsOf(blob)).toBase64()}`;
}
