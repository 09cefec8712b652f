// `markAsUntransferable` and `markAsUncloneable`.

import { op_forbid_detaching, op_private_symbol } from "ext:ops";
import { isObject } from "../base/validate.ts";
import { markPlatformObject, platformTypeOf } from "../base/platform_object.ts";

const UNTRANSFERABLE = op_private_symbol("weft.untransferable");
const UNCLONEABLE = { name: "Object" };

type Marked = Record<symbol, true | undefined>;

export function markAsUntransferable(value: unknown): void {
  if (isObject(value)) (value as Marked)[UNTRANSFERABLE] = true;
  op_forbid_detaching(value);
}

export function isMarkedAsUntransferable(value: unknown): boolean {
  return isObject(value) && (value as Marked)[UNTRANSFERABLE] === true;
}

export function markAsUncloneable(value: unknown): void {
  if (!isObject(value)) return;
  const type = platformTypeOf(value);
  markPlatformObject(value, type === undefined ? UNCLONEABLE : { ...type, clone: undefined });
}
