// What Node's streams need to know of Web streams, beyond their public interface.

import { type ReadableStream, readableCoreOf } from "./readable.ts";
import { type TransformStream, transformSidesOf } from "./transform.ts";
import { type WritableStream, writableCoreOf } from "./writable.ts";

export const isReadableStream = (value: unknown): value is ReadableStream => readableCoreOf(value) !== undefined;
export const isWritableStream = (value: unknown): value is WritableStream => writableCoreOf(value) !== undefined;
export const isTransformStream = (value: unknown): value is TransformStream => transformSidesOf(value) !== undefined;

/** `stream`, here and below, is a ReadableStream or a WritableStream. */
const coreOf = (stream: object) => (readableCoreOf(stream) ?? writableCoreOf(stream))!;

export function streamState(stream: object): "readable" | "writable" | "erroring" | "errored" | "closed" {
  return coreOf(stream).state;
}

/** Whether it was ever read from or cancelled. */
export function isDisturbed(stream: object): boolean {
  return readableCoreOf(stream)?.disturbed ?? false;
}

/** Settles when the stream closes or errors, and does not lock it. */
export function closedPromise(stream: object): Promise<void> {
  return coreOf(stream).closed.promise;
}

/** Errors the stream as its controller would. */
export function errorStream(stream: object, error: unknown): void {
  coreOf(stream).error(error);
}
