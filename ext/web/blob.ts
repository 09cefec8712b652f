// `Blob`, `File` and `blob:` URLs, which only the thread that made them can resolve.

import { invalidArgType, invalidArgValue, invalidThis, missingArgs } from "../base/errors.ts";
import { markPlatformObject, type PlatformType } from "../base/platform_object.ts";
import defer * as random from "./crypto/random.ts";
import { bytesOf } from "./encoding/bytes.ts";
import { utf8 } from "./encoding/codecs.ts";
import defer * as encoding from "./encoding.ts";
import defer * as streams from "./streams.ts";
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

const STREAM_CHUNK = 65536;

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

function flatten({ chunks, size }: Contents): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(size);
  let at = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, at);
    at += chunk.length;
  }
  return bytes;
}

let isBlob: (value: unknown) => value is Blob;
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
    const parts = toSequence(sources, "sources").map((part) => (isBlob(part) ? part : (bytesOf(part) ?? `${part}`)));
    const dictionary = toDictionary(options, "options");
    const { endings: given = "transparent" } = dictionary;
    const endings = `${given}`;
    if (endings !== "transparent" && endings !== "native") throw invalidArgValue("options.endings", endings);
    this.#contents.type = toType(dictionary.type);
    const chunks = parts.flatMap((part) => {
      if (typeof part === "string") return utf8.encode(endings === "native" ? part.replace(/\r\n?/g, "\n") : part);
      return isBlob(part) ? part.#contents.chunks : part.length > 0 ? new Uint8Array(part) : [];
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
    const { chunks } = contentsOf(this);
    let index = 0;
    let offset = 0;
    return new streams.ReadableStream({
      type: "bytes",
      pull(controller: any) {
        if (index < chunks.length) {
          const piece = chunks[index].slice(offset, (offset += STREAM_CHUNK));
          if (offset >= chunks[index].length) [index, offset] = [index + 1, 0];
          controller.enqueue(piece);
        } else {
          controller.close();
          controller.byobRequest?.respond(0);
        }
      },
    });
  }

  textStream() {
    return this.stream().pipeThrough(new streams.TextDecoderStream());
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

/** A copy of just the Blob's own bytes: a slice's chunks view more than that. */
function cloneBlob(blob: Blob): { bytes: Uint8Array; type: string } {
  const contents = contentsOf(blob);
  return { bytes: flatten(contents), type: contents.type };
}

export const blobType: PlatformType<Blob> = {
  name: "Blob",
  clone: cloneBlob,
  revive: (data) => setChunks(new Blob([], data), [data.bytes]),
};

export const fileType: PlatformType<File> = {
  name: "File",
  clone: (file) => ({ ...cloneBlob(file), name: file.name, lastModified: file.lastModified }),
  revive: (data) => setChunks(new File([], data.name, data), [data.bytes]),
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
