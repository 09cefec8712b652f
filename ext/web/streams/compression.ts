// The transform streams of the Compression standard. As in Node, they also take strings, and make some
// output before it is read.

import { op_is_shared_array_buffer } from "ext:ops";
import { codedError, invalidArgType, invalidArgValue } from "../../base/errors.ts";
import type { Mode } from "../../node/zlib/settings.ts";
import { defineInterface } from "./idl.ts";
import type { ReadableStream } from "./readable.ts";
import { counting } from "./strategies.ts";
import { exposeSides, type Sides } from "./transform.ts";
import { TransformCore } from "./transform_core.ts";
import type { WritableStream } from "./writable.ts";
import defer * as engines from "../../node/zlib/engine.ts";
import defer * as settings from "../../node/zlib/settings.ts";
import defer * as bytes from "../encoding/bytes.ts";
import defer * as codecs from "../encoding/codecs.ts";

const HEADERS = new Map<string, Mode["header"]>([
  ["brotli", "brotli"],
  ["deflate", "zlib"],
  ["deflate-raw", "none"],
  ["gzip", "gzip"],
]);

/** The chunk's bytes, which are the stream's own from now on. */
function copyOf(chunk: unknown): Uint8Array {
  if (typeof chunk === "string") return codecs.utf8.encode(chunk);
  if (chunk === null) throw codedError(TypeError, "ERR_STREAM_NULL_VALUES", "May not write null values to stream");
  const view = bytes.bytesOf(chunk);
  if (view === undefined || op_is_shared_array_buffer(view.buffer)) {
    throw invalidArgType("chunk", ["ArrayBuffer", "Buffer", "TypedArray", "DataView"], chunk);
  }
  return view.length === 0 ? engines.NO_INPUT : new Uint8Array(view);
}

function asTypeError(error: Error & { code?: unknown }): Error {
  if (error instanceof TypeError) return error;
  return Object.assign(new TypeError(error.message, { cause: error }), { code: error.code });
}

function converting(format: unknown, compress: boolean): Sides {
  const header = HEADERS.get(`${format}`);
  if (header === undefined)
    throw invalidArgValue("format", format, "must be one of: 'brotli', 'deflate', 'deflate-raw', 'gzip'");
  const engine = new engines.Engine(settings.readSettings({ compress, header }, { rejectGarbageAfterEnd: true }));
  const { flush, finishFlush } = engine.settings;

  const convert = (input: Uint8Array, kind: number) =>
    new Promise<void>((resolve, reject) => {
      engine.start(input, kind, engines.STRIDE, ({ output, error, next }) => {
        if (error || (!next && kind === finishFlush)) engine.close();
        if (output && core.readable.isOpen) core.enqueue(new Uint8Array(output));
        if (error) return reject(asTypeError(error));
        if (!next) return resolve();
        // A chunk is expanded only as fast as it is read. The stream's end has little left, and cannot wait.
        const proceed = () => (core.readable.isOpen ? next() : resolve());
        if (kind !== finishFlush && core.readable.isOpen && core.backpressure) core.wanted().then(proceed);
        else proceed();
      });
    });

  const core = new TransformCore(
    {
      transform: (chunk) => convert(copyOf(chunk), flush),
      flush: () => convert(engines.NO_INPUT, finishFlush),
      cancel: () => engine.close(),
    },
    counting(1),
    { highWaterMark: engines.STRIDE, size: (chunk) => chunk.length },
  );
  return exposeSides(core.start());
}

export class CompressionStream {
  #sides: Sides;

  constructor(format: string) {
    this.#sides = converting(format, true);
  }

  get readable(): ReadableStream {
    return this.#sides.readable;
  }

  get writable(): WritableStream {
    return this.#sides.writable;
  }
}

export class DecompressionStream {
  #sides: Sides;

  constructor(format: string) {
    this.#sides = converting(format, false);
  }

  get readable(): ReadableStream {
    return this.#sides.readable;
  }

  get writable(): WritableStream {
    return this.#sides.writable;
  }
}

const sidesOf = ({ readable, writable }: CompressionStream | DecompressionStream) => ({ readable, writable });

defineInterface(CompressionStream, sidesOf);
defineInterface(DecompressionStream, sidesOf);
