// The many ways to call `send`.

import { invalidArgType } from "../../base/errors.ts";
import { bytesOf } from "../../web/encoding/bytes.ts";
import { Buffer } from "../buffer/buffer.ts";
import { outOfBounds } from "../buffer/checks.ts";

const KINDS = ["Buffer", "TypedArray", "DataView", "string"];

function toBytes(value: unknown, name = "buffer", whole = value): Uint8Array {
  if (typeof value === "string") return Buffer.from(value);
  if (!ArrayBuffer.isView(value)) throw invalidArgType(name, KINDS, whole);
  return bytesOf(value)!;
}

function slice(message: unknown, offset: number, length: number): Uint8Array {
  const bytes = toBytes(message);
  if (offset > bytes.length) throw outOfBounds("offset");
  if (offset + length > bytes.length) throw outOfBounds("length");
  return bytes.subarray(offset, offset + length);
}

/** From `(message, offset, length, ...rest)` or `(message, ...rest)`. The rest: port, address, callback. */
export function parseSend(message: unknown, args: any[], connected: boolean): [data: Uint8Array, rest: any[]] {
  const hasRange = connected ? typeof args[1] === "number" : args[3] || (args[2] && typeof args[2] !== "function");
  if (hasRange) return [slice(message, args[0] >>> 0, args[1] >>> 0), args.slice(2)];
  // Like Node, a connected socket ignores a port and an address that no callback follows.
  if (connected && typeof args[0] !== "function" && args[2] === undefined) args = [];
  if (!Array.isArray(message)) return [toBytes(message), args];
  return [Buffer.concat(message.map((part) => toBytes(part, "buffer list arguments", message))), args];
}
