// The classes of the Streams standard, and the transform streams that other standards build on them.

export { CompressionStream, DecompressionStream } from "./streams/compression.ts";
export {
  ReadableByteStreamController,
  ReadableStreamBYOBRequest,
  ReadableStreamDefaultController,
} from "./streams/controllers.ts";
export { ReadableStream, ReadableStreamBYOBReader, ReadableStreamDefaultReader } from "./streams/readable.ts";
export { ByteLengthQueuingStrategy, CountQueuingStrategy } from "./streams/strategies.ts";
export { TextDecoderStream, TextEncoderStream } from "./streams/text.ts";
export { TransformStream, TransformStreamDefaultController } from "./streams/transform.ts";
export { WritableStream, WritableStreamDefaultController, WritableStreamDefaultWriter } from "./streams/writable.ts";
