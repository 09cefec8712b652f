// Checks of the arguments of Buffer's methods.

import { codedError, invalidArgType } from "../../base/errors.ts";
import { validateInteger } from "../../base/validate.ts";
import { isUint8Array } from "../../web/encoding/bytes.ts";

export const MAX_LENGTH = Number.MAX_SAFE_INTEGER;

export function outOfBounds(name?: string): Error {
  const message = name ? `"${name}" is outside of buffer bounds` : "Attempt to access memory outside buffer bounds";
  return codedError(RangeError, "ERR_BUFFER_OUT_OF_BOUNDS", message);
}

export function validateBytes(value: unknown, name: string): asserts value is Uint8Array {
  if (!isUint8Array(value)) throw invalidArgType(name, ["Buffer", "Uint8Array"], value);
}

/** `value`, which must be an integer from 0 to `max`, or else `fallback` if it was left out. */
export function offsetOr(fallback: number, value: unknown, name: string, max = MAX_LENGTH): number {
  if (value === undefined) return fallback;
  validateInteger(value, name, 0, max);
  return value;
}
