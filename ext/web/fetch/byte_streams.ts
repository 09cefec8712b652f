// The streams that bodies are made of.

import { bytesOf, isUint8Array } from "../encoding/bytes.ts";
import { utf8 } from "../encoding/codecs.ts";
import { ByteCore } from "../streams/byte_core.ts";
import type { Reader } from "../streams/readable_core.ts";

function toChunk(chunk: unknown): Uint8Array {
  if (isUint8Array(chunk)) return chunk;
  throw new TypeError("Received non-Uint8Array chunk");
}

/** The next chunk, or `undefined` at the end. */
export function readChunk(reader: Reader): Promise<Uint8Array | undefined> {
  return new Promise((resolve, reject) => {
    const chunk = (value: unknown) => {
      try {
        resolve(toChunk(value));
      } catch (error) {
        reject(error);
      }
    };
    reader.stream!.read({ chunk, close: () => resolve(undefined), error: reject });
  });
}

/** A byte stream of copies of what `next` gives. */
function fromPull(next: () => Promise<Uint8Array | undefined>, cancel: (reason: unknown) => unknown): ByteCore {
  const pull = async () => {
    let chunk = await next();
    while (chunk?.length === 0 && core.isOpen) chunk = await next();
    if (chunk === undefined) core.end();
    else core.enqueue(new Uint8Array(chunk));
  };
  const core: ByteCore = new ByteCore({ pull, cancel }, 0).start();
  return core;
}

/** Passes on what `reader` reads. */
export function relay(reader: Reader): ByteCore {
  return fromPull(
    () => readChunk(reader),
    (reason) => reader.stream!.cancel(reason),
  );
}

/** Of bytes or strings, such as a Node stream's. */
export function fromIterable(iterable: AsyncIterable<unknown>): ByteCore {
  let iterator: AsyncIterator<unknown> | undefined;
  const started = () => (iterator ??= iterable[Symbol.asyncIterator]());
  const next = async () => {
    const { done, value } = await started().next();
    return done ? undefined : typeof value === "string" ? utf8.encode(value) : toChunk(bytesOf(value));
  };
  return fromPull(next, () => started().return?.());
}
