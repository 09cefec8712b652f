// `node:stream/consumers`: all of a stream, or of any async iterable, as one value.

import defer * as blobs from "../../web/blob.ts";
import defer * as encoding from "../../web/encoding.ts";
import defer * as buffers from "../buffer/buffer.ts";

type Chunks = AsyncIterable<any>;

async function blob(stream: Chunks) {
  return new blobs.Blob(await Array.fromAsync(stream));
}

async function arrayBuffer(stream: Chunks): Promise<ArrayBuffer> {
  return (await blob(stream)).arrayBuffer();
}

async function buffer(stream: Chunks): Promise<Buffer> {
  return buffers.Buffer.from(await arrayBuffer(stream));
}

async function bytes(stream: Chunks): Promise<Uint8Array> {
  return new Uint8Array(await arrayBuffer(stream));
}

async function text(stream: Chunks): Promise<string> {
  const decoder = new encoding.TextDecoder();
  let result = "";
  for await (const chunk of stream) {
    result += typeof chunk === "string" ? chunk : decoder.decode(chunk, { stream: true });
  }
  return result + decoder.decode();
}

async function json(stream: Chunks): Promise<unknown> {
  return JSON.parse(await text(stream));
}

export default { arrayBuffer, blob, buffer, bytes, text, json };
