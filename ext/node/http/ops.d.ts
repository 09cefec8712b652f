declare module "ext:ops" {
  export function op_http_parse(
    bytes: Uint8Array,
    start: number,
    kind: number,
    leniency: number,
    limit: number,
    facts: Float64Array,
  ): string | undefined | [code: string, reason: string];
}
