// `node:v8`: serialization in Node's format, and heap statistics.

import { op_heap_spaces, op_usage, op_v8_deserialize, op_v8_serialize } from "ext:ops";
import { invalidArgType, lacking } from "../base/errors.ts";
import { Buffer } from "./buffer/buffer.ts";
import defer * as types from "./util/intrinsics.ts";

/** The classes of views, by their numbers in the format. */
const VIEWS = `Int8Array Uint8Array Uint8ClampedArray Int16Array Uint16Array Int32Array Uint32Array Float32Array
Float64Array DataView Buffer BigInt64Array BigUint64Array Float16Array`.split(/\s/);

function classOf(view: object): number {
  if (!ArrayBuffer.isView(view)) throw new Error(`Unserializable host object: ${view.constructor?.name}`);
  return VIEWS.indexOf(view instanceof Buffer ? "Buffer" : (types.typedArrayName(view) ?? "DataView"));
}

function viewOf(type: number, buffer: ArrayBuffer): object {
  if (type >= VIEWS.length) throw new Error("Unable to deserialize cloned data.");
  return VIEWS[type] === "Buffer" ? Buffer.from(buffer) : new (globalThis as any)[VIEWS[type]](buffer);
}

export default {
  serialize: (value: unknown) => Buffer.from(op_v8_serialize(value, classOf)),

  deserialize(buffer: unknown): unknown {
    if (!ArrayBuffer.isView(buffer)) throw invalidArgType("buffer", ["Buffer", "TypedArray", "DataView"], buffer);
    return op_v8_deserialize(buffer, viewOf);
  },

  getHeapStatistics: () => Object.fromEntries(op_usage().heap),

  getHeapSpaceStatistics: () =>
    op_heap_spaces().map(([space_name, [space_size, space_used_size, space_available_size, physical_space_size]]) => ({
      space_name,
      space_size,
      space_used_size,
      space_available_size,
      physical_space_size,
    })),

  startupSnapshot: { isBuildingSnapshot: () => false },

  ...lacking("v8", "Serializer", "Deserializer", "DefaultSerializer", "DefaultDeserializer", "GCProfiler"),
  ...lacking("v8", "cachedDataVersionTag", "getCppHeapStatistics", "getHeapCodeStatistics", "getHeapSnapshot"),
  ...lacking("v8", "queryObjects", "setFlagsFromString", "setHeapSnapshotNearHeapLimit", "writeHeapSnapshot"),
  ...lacking("v8", "startCpuProfile", "stopCoverage", "takeCoverage"),
};
