// Random bytes from the operating system, and UUIDs made of them.

import { op_random_fill } from "ext:ops";
import { codedError } from "../../base/errors.ts";
import { hex } from "../encoding/codecs.ts";

export function fillRandom(target: Uint8Array): void {
  if (!op_random_fill(target)) throw codedError(Error, "ERR_CRYPTO_OPERATION_FAILED", "The system has no random bytes");
}

const cache = new Uint8Array(2048);
let used = cache.length;

/** A few random bytes, which spare a system call. They are good until the next call. */
export function borrowRandom(size: number): Uint8Array {
  if (used + size > cache.length) {
    fillRandom(cache);
    used = 0;
  }
  return cache.subarray(used, (used += size));
}

/** Stamps 16 bytes as a UUID of this version, and spells it. */
export function toUuid(bytes: Uint8Array, version: number): string {
  bytes[6] = (bytes[6] & 0x0f) | (version << 4);
  bytes[8] = (bytes[8] & 0x3f) | 0x80;
  const text = hex.decode(bytes);
  return `${text.slice(0, 8)}-${text.slice(8, 12)}-${text.slice(12, 16)}-${text.slice(16, 20)}-${text.slice(20)}`;
}

export function randomUUID(): string {
  return toUuid(borrowRandom(16), 4);
}
