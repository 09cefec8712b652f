// Transform streams between text and bytes.

import { invalidArgType } from "../../base/errors.ts";
import { defineInterface, dictionary } from "./idl.ts";
import type { ReadableStream } from "./readable.ts";
import { exposeSides, type Sides } from "./transform.ts";
import { TransformCore } from "./transform_core.ts";
import type { WritableStream } from "./writable.ts";
import type { TextDecoder } from "../encoding.ts";
import defer * as codecs from "../encoding.ts";

/** The sides of a stream that passes on what `convert` and `flush` return, unless it is empty. */
function converting<T extends { length: number }>(convert: (chunk: any) => T, flush: () => T): Sides {
  const emit = (output: T): void => {
    if (output.length > 0) core.enqueue(output);
  };
  const core = new TransformCore({
    transform: (chunk) => emit(convert(chunk)),
    flush: () => emit(flush()),
    cancel: undefined,
  });
  return exposeSides(core.start());
}

const isLeadingSurrogate = (unit: number): boolean => unit >= 0xd800 && unit <= 0xdbff;

export class TextEncoderStream {
  #encoder = new codecs.TextEncoder();
  /** The first half of a surrogate pair, if the last chunk ended with one. */
  #carried = "";
  #sides = converting(
    (chunk) => {
      const text = `${this.#carried}${chunk}`;
      const end = text.length - Number(isLeadingSurrogate(text.charCodeAt(text.length - 1)));
      this.#carried = text.slice(end);
      return this.#encoder.encode(text.slice(0, end));
    },
    () => this.#encoder.encode(this.#carried),
  );

  get encoding(): string {
    return this.#encoder.encoding;
  }

  get readable(): ReadableStream {
    return this.#sides.readable;
  }

  get writable(): WritableStream {
    return this.#sides.writable;
  }
}

export class TextDecoderStream {
  #decoder: TextDecoder;
  #sides: Sides;

  constructor(label = "utf-8", options: unknown = undefined) {
    const decoder = (this.#decoder = new codecs.TextDecoder(label, dictionary(options, "options")));
    this.#sides = converting(
      (chunk) => {
        if (chunk === undefined) throw invalidArgType("chunk", ["ArrayBuffer", "ArrayBufferView"], chunk);
        return decoder.decode(chunk, { stream: true });
      },
      () => decoder.decode(),
    );
  }

  get encoding(): string {
    return this.#decoder.encoding;
  }

  get fatal(): boolean {
    return this.#decoder.fatal;
  }

  get ignoreBOM(): boolean {
    return this.#decoder.ignoreBOM;
  }

  get readable(): ReadableStream {
    return this.#sides.readable;
  }

  get writable(): WritableStream {
    return this.#sides.writable;
  }
}

defineInterface(TextEncoderStream, ({ encoding, readable, writable }) => ({ encoding, readable, writable }));
defineInterface(TextDecoderStream, (self) => {
  const { encoding, fatal, ignoreBOM, readable, writable } = self;
  return { encoding, fatal, ignoreBOM, readable, writable };
});
