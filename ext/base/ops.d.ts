declare module "ext:ops" {
  export function op_private_symbol(name: string): symbol;

  // From deno_core.
  export function op_get_extras_binding_object(): {
    getContinuationPreservedEmbedderData(): unknown;
    setContinuationPreservedEmbedderData(value: unknown): void;
  };
  export function op_is_any_array_buffer(value: unknown): value is ArrayBufferLike;
  export function op_is_array_buffer(value: unknown): value is ArrayBuffer;
  export function op_is_native_error(value: unknown): value is Error;
  export function op_is_promise(value: unknown): value is Promise<unknown>;
  export function op_is_proxy(value: unknown): boolean;
  export function op_is_shared_array_buffer(value: unknown): value is SharedArrayBuffer;
}
