// The body of a request or a response. One that is made from bytes in memory gets a stream only if it is asked for one.

import defer * as blobs from "../blob.ts";
import { bytesOf, isUint8Array } from "../encoding/bytes.ts";
import { utf8 } from "../encoding/codecs.ts";
import defer * as chunkStreams from "../streams/from_chunks.ts";
import defer * as readable from "../streams/readable.ts";
import defer * as cores from "../streams/readable_core.ts";
import defer * as teeing from "../streams/tee.ts";
import defer * as params from "../url/search_params.ts";
import defer * as byteStreams from "./byte_streams.ts";
import defer * as forms from "./form_data.ts";
import defer * as multipart from "./multipart.ts";

/** Contents that never change, and so can be shared and sent again. */
export type Source = string | Uint8Array | blobs.Blob;

export function chunksOf(source: Source): readonly Uint8Array[] {
  if (typeof source === "string") return [utf8.encode(source)];
  return isUint8Array(source) ? [source] : blobs.chunksOf(source);
}

export class Body {
  readonly source: Source | undefined;
  #core: cores.ReadableCore | undefined;
  #stream: readable.ReadableStream | undefined;
  /** The source was used while there was no stream. */
  #taken = false;

  constructor(source: Source | undefined, core?: cores.ReadableCore, stream?: readable.ReadableStream) {
    this.source = source;
    this.#core = core;
    this.#stream = stream;
  }

  get core(): cores.ReadableCore {
    if (this.#core === undefined) {
      this.#core = chunkStreams.fromChunks(this.#taken ? [] : chunksOf(this.source!));
      if (this.#taken) void new cores.Reader(this.#core).stream!.cancel(undefined);
    }
    return this.#core;
  }

  get stream(): readable.ReadableStream {
    return (this.#stream ??= readable.exposeReadable(this.core));
  }

  get used(): boolean {
    return this.#taken || this.#core?.disturbed === true;
  }

  get unusable(): boolean {
    return this.used || this.#core?.reader !== undefined;
  }

  /** Uses the body up, and returns its source, or else its stream, locked. */
  take(): Source | cores.Reader {
    if (this.#core === undefined) {
      this.#taken = true;
      return this.source!;
    }
    const reader = new cores.Reader(this.#core);
    this.#core.disturbed = true;
    if (this.source === undefined) return reader;
    void this.#core.cancel(undefined);
    return this.source;
  }

  /** Uses the body up, and returns a fresh one with its contents. */
  move(): Body {
    const taken = this.take();
    return this.source === undefined
      ? new Body(undefined, byteStreams.relay(taken as cores.Reader))
      : new Body(this.source);
  }

  clone(): Body {
    if (this.source !== undefined) return new Body(this.source);
    const [kept, given] = teeing.tee(this.core);
    this.#core = kept;
    this.#stream = undefined;
    return new Body(undefined, given);
  }

  /** Uses the body up. The chunks must not be changed. */
  async read(): Promise<string | readonly Uint8Array[]> {
    const taken = this.take();
    if (typeof taken === "string") return taken;
    if (this.source !== undefined) return chunksOf(this.source);
    const chunks = [];
    for (let chunk; (chunk = await byteStreams.readChunk(taken as cores.Reader)) !== undefined;) chunks.push(chunk);
    return chunks;
  }
}

/** Converts a `BodyInit`, and gives the media type that it implies. As in Node, an async iterable is one too. */
export function extractBody(init: any): [body: Body, type?: string] {
  if (Object(init) === init) {
    const bytes = bytesOf(init);
    if (bytes !== undefined) return [new Body(bytes.length === 0 ? "" : new Uint8Array(bytes))];
    if (Symbol.asyncIterator in init) {
      const core = readable.readableCoreOf(init);
      const body = core ? new Body(undefined, core, init) : new Body(undefined, byteStreams.fromIterable(init));
      if (!body.unusable && init.readableDidRead !== true) return [body];
      throw new TypeError("Response body object should not be disturbed or locked");
    }
    if (blobs.isBlob(init)) return [new Body(init), init.type || undefined];
    if (init instanceof forms.FormData) {
      const { blob, type } = multipart.encodeMultipart(init);
      return [new Body(blob), type];
    }
    if (init instanceof params.URLSearchParams) {
      return [new Body(`${init}`), "application/x-www-form-urlencoded;charset=UTF-8"];
    }
  }
  return [new Body(`${init}`), "text/plain;charset=UTF-8"];
}
