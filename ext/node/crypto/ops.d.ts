declare module "ext:ops" {
  export function op_hash(
    from: object | number,
    key: Uint8Array | string | undefined,
    data: ArrayBufferView | string | undefined,
    output: Uint8Array | undefined,
  ): object;
  export function op_derive(token: number, name: string, values: readonly unknown[]): ArrayBuffer;
}
