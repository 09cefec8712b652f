declare module "ext:ops" {
  export interface Usage extends NodeJS.CpuUsage {
    heap: [name: string, value: number][];
  }

  export function op_heap_spaces(): [name: string, sizes: number[]][];
  export function op_usage(): Usage;
  export function op_v8_deserialize(
    view: ArrayBufferView,
    viewOf: (type: number, buffer: ArrayBuffer) => object,
  ): unknown;
  export function op_v8_serialize(value: unknown, classOf: (view: object) => number): ArrayBuffer;
}
