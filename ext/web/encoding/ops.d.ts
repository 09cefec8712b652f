declare module "ext:ops" {
  export function op_bytes_to_text(view: ArrayBufferView, start: number, end: number, encoding: number): string | null;
  export function op_text_to_bytes(text: string, to: Uint8Array, at: number, room: number, encoding: number): number;
  export function op_utf8_length(text: string): number;
  export function op_encoding_name(label: string): string | null;
  export function op_decoder_new(name: string, keepBom: boolean): object;
  export function op_decoder_push(
    decoder: object,
    view: ArrayBufferView,
    fatal: boolean,
    last: boolean,
  ): string | false | null;
}
