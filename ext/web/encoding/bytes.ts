// Recognising binary data, from any realm.

import { op_is_any_array_buffer } from "ext:ops";

const typedArrayName = Object.getOwnPropertyDescriptor(
  Object.getPrototypeOf(Uint8Array.prototype),
  Symbol.toStringTag,
)!.get!;

/** The name of the built-in class of a typed array, and `undefined` for anything else. */
export function typedArrayKind(value: unknown): string | undefined {
  return typedArrayName.call(value);
}

export function isUint8Array(value: unknown): value is Uint8Array {
  return typedArrayKind(value) === "Uint8Array";
}

/** A view of the bytes of an ArrayBuffer or a view, of which a detached one has none. Otherwise `undefined`. */
export function bytesOf(source: unknown): Uint8Array | undefined {
  if (isUint8Array(source)) return source;
  const isView = ArrayBuffer.isView(source);
  if (!isView && !op_is_any_array_buffer(source)) return undefined;
  const buffer = isView ? source.buffer : source;
  if (buffer.byteLength === 0) return new Uint8Array(0);
  return isView ? new Uint8Array(buffer, source.byteOffset, source.byteLength) : new Uint8Array(buffer);
}

/** A copy of `chunks`, joined, in an ArrayBuffer of its own. */
export function concatBytes(chunks: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(chunks.reduce((size, chunk) => size + chunk.length, 0));
  let at = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, at);
    at += chunk.length;
  }
  return bytes;
}
