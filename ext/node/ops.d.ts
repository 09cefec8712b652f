declare module "ext:ops" {
  export function op_parse_flags(words: string[], complaint: string): import("./flags.ts").Flags;
}
