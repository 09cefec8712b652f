declare module "ext:ops" {
  export function op_zlib_open(compress: boolean, isBrotli: boolean, parameters: readonly unknown[]): object;
  export function op_zlib_step(
    token: number,
    handle: object,
    input: Uint8Array | undefined,
    flush: number,
    level: number,
    strategy: number,
    room: number,
  ): import("./engine.ts").Reply;
  export function op_crc32(data: ArrayBufferView | string, start: number): number;
}
