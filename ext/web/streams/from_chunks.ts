// A byte stream over bytes that are in memory.

import { ByteCore } from "./byte_core.ts";

const PIECE = 65536;

/** The reader gets copies, made as it asks for them. */
export function fromChunks(all: readonly Uint8Array[]): ByteCore {
  const chunks = all.filter((chunk) => chunk.length > 0);
  let index = 0;
  let offset = 0;
  const pull = () => {
    if (index === chunks.length) return core.end();
    const piece = chunks[index].slice(offset, (offset += PIECE));
    if (offset >= chunks[index].length) [index, offset] = [index + 1, 0];
    core.enqueue(piece);
  };
  const core: ByteCore = new ByteCore({ pull, cancel: undefined }, 0).start();
  return core;
}
