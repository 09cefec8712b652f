declare module "ext:ops" {
  export function op_bytes_compare(a: Uint8Array, b: Uint8Array): -1 | 0 | 1;
  export function op_bytes_find(haystack: Uint8Array, needle: Uint8Array, from: number, forward: boolean): number;
  export function op_bytes_are_text(bytes: Uint8Array, ascii: boolean): boolean;
}
