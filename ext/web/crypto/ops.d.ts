declare module "ext:ops" {
  export function op_random_fill(target: Uint8Array): boolean;
  export function op_timing_safe_equal(a: Uint8Array, b: Uint8Array): boolean;
}
