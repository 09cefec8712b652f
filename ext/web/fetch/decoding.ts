// Undoing a `Content-Encoding`.

import type * as Zlib from "node:zlib";
import { Duplex } from "../../node/stream/duplex.ts";
import type { Callback, StreamLike } from "../../node/stream/stream.ts";
import builtin from "../../node/zlib.ts";

const zlib = builtin as unknown as typeof Zlib;

/** As in browsers and Node, compressed data that stops short gives what it has. */
const LENIENT = { finishFlush: zlib.constants.Z_SYNC_FLUSH };

/** Some servers send "deflate" without zlib's header, whose first byte names method 8. */
function createInflater(): StreamLike {
  let inner: StreamLike;
  const start = (first: number | undefined) => {
    inner = ((first ?? 0) & 15) === 8 ? zlib.createInflate(LENIENT) : zlib.createInflateRaw(LENIENT);
    inner.on("data", (chunk: Uint8Array) => outer.push(chunk) || inner.pause());
    return inner.on("end", () => outer.push(null)).on("error", (error: Error) => outer.destroy(error));
  };
  const outer: StreamLike = new Duplex({
    read: () => inner?.resume(),
    write: (chunk: Uint8Array, _: unknown, done: Callback) => (inner ?? start(chunk[0])).write(chunk, done),
    final: (done: Callback) => (inner ?? start(undefined)).end(done),
    destroy(error: Error | null, done: Callback) {
      inner?.destroy();
      done(error);
    },
  });
  return outer;
}

const createGunzip = () => zlib.createGunzip(LENIENT);

/** What makes the decoder of each coding. */
export const DECODERS = new Map<string, () => StreamLike>([
  ["gzip", createGunzip],
  ["x-gzip", createGunzip],
  ["deflate", createInflater],
  ["br", () => zlib.createBrotliDecompress({ finishFlush: zlib.constants.BROTLI_OPERATION_FLUSH })],
]);
