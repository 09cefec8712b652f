// The buffers and views that byte streams take and hand out.

import { op_is_shared_array_buffer } from "ext:ops";
import { invalidArgType, invalidArgValue } from "../../base/errors.ts";
import { isMarkedAsUntransferable } from "../../clone/marks.ts";
import { typedArrayKind } from "../encoding/bytes.ts";
import { invalidState } from "./idl.ts";

export interface ViewClass {
  new (buffer: ArrayBuffer, offset: number, length: number): ArrayBufferView;
  BYTES_PER_ELEMENT?: number;
}

/** The built-in class of `view`, whatever subclass it belongs to. */
export function viewClassOf(view: ArrayBufferView): ViewClass {
  return (globalThis as Record<string, unknown>)[typedArrayKind(view) ?? "DataView"] as ViewClass;
}

/** Moves the contents of `buffer` to a new one, and leaves it detached. */
export function takeBuffer(buffer: ArrayBufferLike): ArrayBuffer {
  // Small Buffers share one such buffer, and detaching it would empty them all.
  if (isMarkedAsUntransferable(buffer)) throw invalidState("The ArrayBuffer is pooled or marked as untransferable");
  return (buffer as ArrayBuffer).transferToFixedLength();
}

export function copyBytes(to: ArrayBuffer, toOffset: number, from: ArrayBuffer, fromOffset: number, count: number) {
  new Uint8Array(to, toOffset, count).set(new Uint8Array(from, fromOffset, count));
}

export function validateView(view: unknown, name: string): asserts view is ArrayBufferView<ArrayBuffer> {
  if (!ArrayBuffer.isView(view)) throw invalidArgType(name, ["Buffer", "TypedArray", "DataView"], view);
  if (op_is_shared_array_buffer(view.buffer)) {
    throw invalidArgValue(name, view, "must not be backed by a SharedArrayBuffer");
  }
}

export function validateNonEmptyView(view: unknown, name: string): asserts view is ArrayBufferView<ArrayBuffer> {
  validateView(view, name);
  // The length of a DataView cannot be read once its buffer is detached.
  if (view.buffer.byteLength === 0 || view.byteLength === 0) {
    throw invalidState(`${name} ArrayBuffer is zero-length or detached`);
  }
}
