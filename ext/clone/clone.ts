// Packing a value with its transfer list, and `structuredClone`.

import { op_is_array_buffer, op_loop_back, op_pack } from "ext:ops";
import { isObject } from "../base/validate.ts";
import { hot } from "../base/hot.ts";
import { hooks } from "../base/hooks.ts";
import { platformTypeOf, type PlatformType } from "../base/platform_object.ts";
import { unpack } from "./decode.ts";
import { layoutSamples } from "./layout_samples.ts";
import { isMarkedAsUntransferable } from "./marks.ts";
import defer * as registry from "./platform_types.ts";
import defer * as refusals from "./refusals.ts";

/** The type of an object that is a port itself: `release` gives up its endpoint. */
export interface PortType<T = any> extends PlatformType<T> {
  release?(object: T): number;
}

const NONE: readonly object[] = [];

function checkTransfers(list: readonly object[]): void {
  for (let i = 0; i < list.length; i++) {
    const item = list[i];
    if (isMarkedAsUntransferable(item) || !(op_is_array_buffer(item) || (isObject(item) && canTransfer(item, list)))) {
      refusals.refuseTransfer(item);
    }
  }
}

function canTransfer(object: object, list: readonly object[]): boolean {
  const type: PortType | undefined = platformTypeOf(object);
  return (type?.transfer ?? type?.release) !== undefined && type!.canTransfer?.(object, list) !== false;
}

/** Leaves `value` in the outbox, for the next op to send. If it throws, nothing was transferred. */
export function pack(value: unknown, transfer: readonly object[] = NONE): void {
  if (transfer.length === 0) {
    if (hot.packPlain(value)) return;
  } else {
    checkTransfers(transfer);
    if (transfer.length > 1 && new Set(transfer).size < transfer.length) refusals.refuseDuplicate(transfer);
  }
  op_pack(value, transfer);
}

const isIterable = (value: unknown): value is Iterable<object> =>
  isObject(value) && typeof (value as Iterable<object>)[Symbol.iterator] === "function";

/** The second argument of `postMessage`, which is a list or has one, as an array of our own. */
export function toTransferList(argument: unknown): readonly object[] {
  if (argument === undefined || argument === null) return NONE;
  if (!isObject(argument)) return refusals.refuseList("transferList");
  if (Array.isArray(argument)) return [...argument];
  const listed = refusals.tryToList(argument);
  if (listed !== undefined) return listed;
  const { transfer } = argument as { transfer?: unknown };
  return transfer === undefined ? NONE : (refusals.tryToList(transfer) ?? refusals.refuseList("options.transfer"));
}

export function structuredClone<T>(value: T, options: { transfer?: Iterable<object> } | null = null): T {
  if (arguments.length === 0) refusals.refuseNoValue();
  if (options === null) {
    const status = hot.clonePlain(value);
    if (status > 0) return unpack(status) as T;
    op_pack(value, NONE);
  } else {
    const transfer = isObject(options) ? options.transfer : refusals.refuseOptions();
    pack(
      value,
      transfer === undefined ? NONE : isIterable(transfer) ? [...transfer] : refusals.refuseOptions("transfer"),
    );
  }
  return unpack(op_loop_back()) as T;
}

const revive = ([name, data]: [string, unknown]): object => registry.platformType(name).revive!(data);

Object.assign(hooks, {
  layoutSamples,
  checkTransfers,
  refuseClone: (why: string, root?: unknown) => refusals.refuseClone(why, root),
  clonePlatformObject(object: object, root: unknown) {
    const type = platformTypeOf(object);
    return type?.clone === undefined ? refusals.refusePlatformObject(object, root) : [type.name, type.clone(object)];
  },
  revivePlatformObject: revive,
  moveOut(object: object) {
    const type: PortType = platformTypeOf(object)!;
    if (type.release !== undefined) return type.release(object);
    const { data, ports } = type.transfer!(object);
    return pack([type.name, data], ports);
  },
  transferArrived: (status: number) => revive(unpack(status) as [string, unknown]),
});
